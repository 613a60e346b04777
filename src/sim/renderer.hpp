#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ocellus/sim/render.hpp"
#include "sensor.hpp"
#include "stage.hpp"
#include "tiles.hpp"

namespace ocellus::sim {

/// Renders frame after frame. It keeps its memory, and its rays until the camera changes, but no
/// frame depends on those before it.
class Renderer {
 public:
  /// `sensor` stands in for the world's, and the robot is `lift` above the floor.
  [[nodiscard]] Rendering render(const World& world, const Moment& moment, const Sensor& sensor,
                                 float lift, Executor& executor);

 private:
  struct Patch {
    Tile tile;
    std::vector<std::int32_t> solids;  ///< The few that it can show in this frame.
  };

  void mount(const Camera& camera, Executor& executor);
  void trace_centres(Patch& patch, Truth& truth);
  void smooth_edges(Patch& patch, Bundle& bundle);
  [[nodiscard]] std::vector<TrueObject> objects_shown() const;

  std::optional<Projection> projection_;
  std::vector<std::vector<Patch>> rows_;
  Stage stage_;
  LightImage light_;
  Plane<std::int32_t> surfaces_;  ///< What each pixel's centre shows, with `padded` rows.
};

}  // namespace ocellus::sim
