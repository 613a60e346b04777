#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "ocellus/robot/calibrator.hpp"
#include "ocellus/vision/scene.hpp"

// Results as text for people.

namespace ocellus::cli {

/// What was learned and what is wrong. With `swatches`, each colour is shown beside its name.
[[nodiscard]] std::string calibration_summary(const Calibration& calibration, bool swatches);

/// What `run` prints. It has positions and poses if the profile can give them.
class SceneTable {
 public:
  explicit SceneTable(const Profile& profile);

  [[nodiscard]] std::string heading() const;

  /// A row for the robot and one for each object, or one to say that there is nothing.
  [[nodiscard]] std::string rows(const Scene& scene, std::int64_t frame,
                                 std::string_view source) const;

 private:
  [[nodiscard]] std::string cells(const std::array<std::string, 8>& texts) const;
  [[nodiscard]] std::string row(std::string_view frame, std::string_view time,
                                std::string_view object, std::string_view details,
                                std::string_view source) const;

  bool overhead_;
  bool has_positions_;
  bool has_pose_;
  bool has_robots_;
};

}  // namespace ocellus::cli
