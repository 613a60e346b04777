#pragma once

#include <algorithm>
#include <cstring>
#include <memory>

#include "ocellus/io/live_camera.hpp"

// What `LiveCamera` needs of V4L2 and of GStreamer. Messages here leave out the camera's name.

namespace ocellus {

/// A sensor's named settings. What it refuses shows when they are read back.
class Controls {
 public:
  virtual ~Controls() = default;

  /// `period` is the seconds from one frame to the next.
  [[nodiscard]] virtual Dials dials(double period) = 0;
  virtual void set(const Exposure& exposure, double period) = 0;
  /// Returns the names of the switches that stay automatic.
  virtual std::vector<std::string> lock() = 0;
  /// A change shows this many frames later, at the latest.
  [[nodiscard]] virtual int delay() const = 0;

  virtual void read(SensorSettings& settings) = 0;
  virtual void write(const SensorSettings& settings) = 0;
};

class Stream {
 public:
  virtual ~Stream() = default;

  /// Gives `frame` the newest pixels and their time. False if none came within `seconds`.
  [[nodiscard]] virtual Result<bool> grab(Frame& frame, double seconds, FrameCounts& counts) = 0;

  /// The driver's name, with the `format`, `size` and `fps` of the last frame.
  [[nodiscard]] virtual SensorSettings mode() const = 0;

  /// Null if there are none.
  [[nodiscard]] virtual Controls* controls() = 0;
};

[[nodiscard]] Result<std::unique_ptr<Stream>> open_v4l2(const std::string& path,
                                                        const CameraMode& mode);
/// Null if the device does not open.
[[nodiscard]] std::unique_ptr<Controls> open_v4l2_controls(const std::string& path);
[[nodiscard]] Result<> check_v4l2_format(std::string_view name);

[[nodiscard]] Result<std::unique_ptr<Stream>> open_gstreamer(const std::string& pipeline);

/// Null if the setting is missing, or of another type.
template <class T>
[[nodiscard]] const T* find_setting(const SensorSettings& settings, const std::string& name) {
  const auto found = settings.values.find(name);
  return found == settings.values.end() ? nullptr : std::get_if<T>(&found->second);
}

[[nodiscard]] inline SensorSettings mode_settings(std::string driver, std::string_view format,
                                                  Size size, double rate) {
  SensorSettings settings{std::move(driver)};
  settings.values["format"] = std::string(format);
  settings.values["size"] = std::vector{1.0 * size.width, 1.0 * size.height};
  if (rate > 0) settings.values["fps"] = rate;
  return settings;
}

/// Keeps a buffer that has the layout already.
inline void reshape(ImageBuffer& image, const ImageView& layout) {
  const ImageView& has = image.view();
  if (image.bytes().data() == nullptr || has.size != layout.size || has.stride != layout.stride ||
      has.format != layout.format || has.range != layout.range) {
    image = ImageBuffer(layout);
  }
}

/// A driver's time for a frame, unless it cannot be on `camera_clock`. Then it is the time now.
[[nodiscard]] inline double believable(std::optional<double> time) {
  constexpr double kOldest = 2;
  const double now = camera_clock();
  return time && *time > now - kOldest ? std::min(*time, now) : now;
}

/// Counts the frames that a driver's numbering leaves out.
class SequenceGaps {
 public:
  [[nodiscard]] std::int64_t before(std::uint32_t number) {
    constexpr std::uint32_t kRestarted = 1U << 30U;
    // Some drivers give every frame the number 0.
    const std::uint32_t gap = last_ ? number - *last_ - 1 : 0;
    last_ = number;
    return gap < kRestarted ? gap : 0;
  }

 private:
  std::optional<std::uint32_t> last_;
};

}  // namespace ocellus
