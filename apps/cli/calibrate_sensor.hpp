#pragma once

#include <optional>
#include <vector>

#include "ocellus/robot/calibrator.hpp"
#include "source_arguments.hpp"

namespace ocellus::cli {

/// Frames to calibrate on, with the sensor's settings if they are known.
struct Footage {
  FrameSource frames;
  std::optional<SensorSettings> sensor;
  std::vector<Problem> problems;
};

struct FootageRequest {
  const Field& field;
  const CalibrationOptions& options;
  const std::optional<Profile>& previous;
  bool keep_settings = false;
  std::optional<std::filesystem::path> folder;  ///< For the frames and their settings.
};

/// Sets a camera for the field, locks it, and gathers frames.
[[nodiscard]] Result<Footage> film(SourceArguments& source, const FootageRequest& request);

/// Takes the settings from the `sensor.json` of the source's folders, which must agree.
[[nodiscard]] Result<Footage> with_saved_sensor(const SourceArguments& source, FrameSource frames);

/// Puts the footage's settings into a calibration, and says if older ones stay.
void keep_sensor(const Footage& footage, Calibration& calibration);

}  // namespace ocellus::cli
