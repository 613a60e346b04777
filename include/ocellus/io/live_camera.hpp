#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "ocellus/io/frame_source.hpp"
#include "ocellus/robot/exposure.hpp"
#include "ocellus/robot/sensor_settings.hpp"

namespace ocellus {

/// Whether a SOURCE names a camera, plugged in or not: `/dev/video0`, a link under `/dev/v4l/`, any
/// other link to such a device, `v4l2:PATH` or `gst:PIPELINE`.
[[nodiscard]] bool is_camera(std::string_view source);

/// Seconds on the clock that times a camera's frames, which is `CLOCK_MONOTONIC`.
[[nodiscard]] double camera_clock();

/// What a V4L2 driver is asked for. A GStreamer pipeline states its own.
struct CameraMode {
  std::optional<Size> size;    ///< By default 640x480.
  std::string format;          ///< `mjpeg`, `yuyv` and so on. By default the best for the rest.
  std::optional<double> rate;  ///< Frames a second. By default 30.
};

/// Reads `WxH` or `WxH:FORMAT`.
[[nodiscard]] Result<CameraMode> parse_camera_mode(std::string_view text);

struct CameraOptions {
  CameraMode mode;
  /// Settings to restore. They also give what `mode` leaves out.
  std::optional<SensorSettings> settings;
  /// A camera that grants another size is refused.
  std::optional<Size> needed_size;
  /// Cuts short any wait for a frame.
  std::stop_token stop;
};

/// What became of the frames that the sensor took.
struct FrameCounts {
  std::int64_t used = 0;
  std::int64_t dropped = 0;  ///< Missing from the driver's sequence.
  std::int64_t damaged = 0;  ///< Cut short, or marked as corrupt.
  std::int64_t skipped = 0;  ///< Passed over for a newer one.

  [[nodiscard]] std::int64_t unused() const { return dropped + damaged + skipped; }
  friend FrameCounts operator+(const FrameCounts& a, const FrameCounts& b) {
    return {a.used + b.used, a.dropped + b.dropped, a.damaged + b.damaged, a.skipped + b.skipped};
  }
};

/// One camera, for as long as it stays plugged in. `CameraFeed` outlasts that.
///
/// A problem has the code `source_lost` if trying again may help, `source_ended` at the end of a
/// pipeline's stream, and `bad_camera` otherwise.
class LiveCamera final : public Sensor {
 public:
  /// Returns once frames are coming, under the settings that were given.
  [[nodiscard]] static Result<LiveCamera> open(std::string_view source,
                                               const CameraOptions& options = {});
  LiveCamera(LiveCamera&&) noexcept;
  LiveCamera& operator=(LiveCamera&&) noexcept;
  ~LiveCamera() override;

  /// Where the camera did not do as it was asked.
  [[nodiscard]] const std::vector<Problem>& notes() const;

  /// Waits for the newest frame, which has the sensor's time. The buffer is used again if it fits.
  [[nodiscard]] Result<> read(Frame& frame);

  [[nodiscard]] const FrameCounts& counts() const;

  /// Holds all that the camera would still change by itself, such as its focus. A problem names
  /// what it would not give up.
  [[nodiscard]] Result<> lock();

  /// The mode that was granted and the controls, as they read back now.
  [[nodiscard]] SensorSettings settings();

  [[nodiscard]] Dials dials() override;
  [[nodiscard]] Result<> set(const Exposure& exposure) override;
  [[nodiscard]] Result<TimedFrame> frame() override;

 private:
  struct State;
  explicit LiveCamera(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

/// Up to `most` frames, evenly spread over `seconds`. `on_frame` is called as each is taken.
[[nodiscard]] Result<std::vector<Frame>> gather_frames(LiveCamera& camera, double seconds, int most,
                                                       FunctionRef<void()> on_frame);

/// `name=value` for each, for people.
[[nodiscard]] std::string settings_text(const SensorSettings& settings);

}  // namespace ocellus
