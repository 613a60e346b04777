#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ocellus/robot/calibrator.hpp"
#include "ocellus/vision/scene.hpp"

// Results as text for people.

namespace ocellus::cli {

/// What was learned and what is wrong. With `swatches`, each colour is shown beside its name.
[[nodiscard]] std::string calibration_summary(const Calibration& calibration, bool swatches);

/// The heading of a table whose rows are `scene_rows`.
[[nodiscard]] std::string scene_heading();

/// A row for each object, or one to say that there is none.
[[nodiscard]] std::string scene_rows(const Scene& scene, std::int64_t frame,
                                     std::string_view source);

/// `ball at (412, 300), blue_goal at (80, 95)`.
[[nodiscard]] std::string object_list(const Scene& scene);

}  // namespace ocellus::cli
