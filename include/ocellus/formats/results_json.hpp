#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "ocellus/robot/calibrator.hpp"
#include "ocellus/vision/scene.hpp"

// What `--json` prints: one line each, without its end. docs/commands.md describes the keys.

namespace ocellus {

[[nodiscard]] std::string scene_json(const Scene& scene, std::int64_t frame,
                                     std::string_view source);

[[nodiscard]] std::string calibration_json(const Calibration& calibration);

/// The list of names that a label image's values index.
[[nodiscard]] std::string classes_json(const Field& field);

}  // namespace ocellus
