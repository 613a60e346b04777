#pragma once

#include <optional>

#include "ocellus/field/teams.hpp"
#include "ocellus/optics/camera.hpp"
#include "ocellus/vision/scene.hpp"

namespace ocellus {

/// Gives objects their positions on the floor.
class ObjectPlacer {
 public:
  /// The arguments must outlive the placer.
  ObjectPlacer(const Field& field, const Camera& camera, const Placement& placement)
      : field_(field), camera_(camera), placement_(placement), teams_(teams_of(field)) {}

  /// Sets the position and its error, unless the error would be most of the distance.
  void place(SeenObject& object, const Localisation& localisation) const;

  /// The standard deviation of a place that is `height` above the floor and shows at `pixel`.
  [[nodiscard]] double error_at(Vec2 pixel, double height, double error_px = 0) const;

 private:
  void place_at_height(SeenObject& object, double height, double error_px) const;

  const Field& field_;
  const Camera& camera_;
  const Placement& placement_;
  std::vector<Team> teams_;
};

}  // namespace ocellus
