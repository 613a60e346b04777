#pragma once

#include "ocellus/sim/render.hpp"

namespace ocellus::sim {

/// A mirror that hangs level over a round robot.
struct PlainRig {
  Size size;
  Mirror mirror;
  double height = 0;  ///< Of the tip.
  double robot_radius = 0;
  double body_height = 0;
  double lens_radius = 0;
};

/// What the rig would show of a field in good light. The robot stands in one half and faces along
/// the field, with a ball ahead of it and another robot further on.
[[nodiscard]] Rendering preview(const Field& field, const PlainRig& rig,
                                Executor& executor = serial_executor());

}  // namespace ocellus::sim
