#pragma once

#include <string>
#include <vector>

#include "ocellus/field/field.hpp"
#include "ocellus/vision/view.hpp"

namespace ocellus {

/// A kind of object to look for, with what the field's description says of it that holds through
/// any lens or mirror.
struct Target {
  enum class Shape { kBall, kLandmark };

  std::string name;
  Label color = kUnknown;
  Shape shape = Shape::kBall;
  int count = 1;              ///< How many can be in view at once.
  double least_angle = 0;     ///< Radians that it spans from across the field; 0 if not known.
  double aspect = 1;          ///< Width over height.
  bool at_edge = false;       ///< It stands so near the floor's edge that it hides it.
  bool inset = false;         ///< The floor goes on behind it, and no wall does.
  bool walled = false;        ///< A wall at least as high runs behind it.
  Label rests_on = kUnknown;  ///< For one that is off the floor, the wall or landmark under it.
};

/// The field's balls and landmarks, one target a name and colour.
[[nodiscard]] std::vector<Target> targets_of(const Field& field, View view);

}  // namespace ocellus
