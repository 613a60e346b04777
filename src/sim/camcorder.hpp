#pragma once

#include <optional>

#include "ocellus/sim/simulator.hpp"
#include "renderer.hpp"

namespace ocellus::sim {

/// Renders a series of frames, with all that a camera carries from one to the next.
class Camcorder {
 public:
  explicit Camcorder(const SimulatorOptions& options) : options_(options) {}

  /// `lift` is the robot's height above the floor.
  [[nodiscard]] Rendering film(const World& world, Moment moment, double lift, double time);

 private:
  void adjust(double elapsed);

  SimulatorOptions options_;
  Renderer renderer_;
  Color gain_ = grey(1);
  std::optional<Color> target_;
  Color metered_;
  double metered_at_ = 0;
};

}  // namespace ocellus::sim
