#pragma once

#include <string>

#include "ocellus/drive/log.hpp"
#include "ocellus/robot/pilot.hpp"

namespace ocellus {

/// A row for each time at which the log has a pose, a command or wheel speeds, from its first pose
/// on, which is at time 0.
[[nodiscard]] std::string drive_log_csv(const DriveLog& log);

/// One line of JSON on a pilot's latest cycle.
[[nodiscard]] std::string pilot_json(const Pilot& pilot, double time);

}  // namespace ocellus
