#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ocellus/io/live_camera.hpp"

namespace ocellus {

/// The newest frames of some cameras, each read on a thread of its own. One that is absent or is
/// unplugged is reported as lost, and opened again with its settings as soon as it is back.
///
///     CameraFeed feed({{"/dev/video0", {.settings = profile.camera.sensor}}});
///     while (const auto news = feed.next()) {
///       for (const CameraFeed::News& item : *news) item.frame ? look(*item.frame) : stop();
///     }
class CameraFeed {
 public:
  struct Camera {
    std::string source;
    CameraOptions options;  ///< Its `stop` is not used.
  };

  struct News {
    int camera = 0;
    const Frame* frame = nullptr;  ///< Null while the camera is lost, which is told at 10 Hz.
    double time = 0;               ///< On `camera_clock`.
  };

  /// `on_note` is told, within `next`, of each loss and return and of settings that did not hold.
  explicit CameraFeed(
      std::vector<Camera> cameras,
      std::function<void(const Problem&)> on_note = [](const Problem&) {});
  ~CameraFeed();

  /// Waits for news, which lasts until the next call. After a tenth of a second it may be empty.
  /// It fails for a camera that could never work, and with `source_ended` once all streams have.
  [[nodiscard]] Result<std::span<const News>> next();

  /// Since the feed began.
  [[nodiscard]] FrameCounts counts(int camera) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
