#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ocellus/calibrate/options.hpp"
#include "ocellus/field/field.hpp"
#include "ocellus/robot/body.hpp"

namespace ocellus {

/// Drivers give gain and white balance in units of their own, which few sensors keep to. So each is
/// only a dial from 0 to 1, whose effect is measured.
struct Exposure {
  double time = 0;      ///< Seconds.
  double gain = 0;      ///< From the least to the most.
  double warmth = 0.5;  ///< Trades red against blue, in either direction.
};

/// What a sensor lets be set.
struct Dials {
  double shortest = 0;  ///< Seconds. Both are 0 if the time cannot be set.
  double longest = 0;   ///< No longer than keeps up the frame rate.
  bool gain = false;
  std::optional<double> warmth;  ///< Where it stands at first.
};

/// A camera whose exposure can be set by hand.
class Sensor {
 public:
  virtual ~Sensor() = default;

  [[nodiscard]] virtual Dials dials() = 0;

  /// Switches off what is automatic, and returns once the frames show the change.
  [[nodiscard]] virtual Result<> set(const Exposure& exposure) = 0;

  /// Waits for a frame, which lasts until the next call.
  [[nodiscard]] virtual Result<TimedFrame> frame() = 0;
};

struct ExposureChoice {
  Exposure exposure;
  std::optional<double> half_cycle;  ///< Of the mains, if the time is a multiple against flicker.
  std::vector<Problem> problems;     ///< Each says what to do about it.
};

/// Sets a sensor that stands still on the field, and leaves it so. The frames become as bright as
/// they can be without clipping the lines, the ball or the goals, whatever lamps and windows do.
/// The time is short against blur, or whole half-cycles of the mains where the lamps flicker, and
/// white lines come out white. It takes about 200 frames.
[[nodiscard]] Result<ExposureChoice> choose_exposure(Sensor& sensor, const Field& field,
                                                     const CalibrationOptions& options = {});

}  // namespace ocellus
