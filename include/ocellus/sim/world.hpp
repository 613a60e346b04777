#pragma once

#include <cstdint>
#include <vector>

#include "ocellus/field/field.hpp"
#include "ocellus/sim/camera.hpp"
#include "ocellus/sim/lighting.hpp"
#include "ocellus/sim/solid.hpp"
#include "ocellus/vision/view.hpp"

namespace ocellus::sim {

/// Extra difficulties. They change nothing else about a seed's world.
struct WorldOptions {
  bool hard_shadow = false;  ///< Across about half of the field.
  bool distractors = false;  ///< Some moments have a red cable or a hand on the field.
  bool open_goals = false;   ///< Goals are posts and a bar, and not boxes.
  bool home_made = false;    ///< A mirror may be a cone or dented, and is off the camera's axis.
};

/// The room around the field. Its walls are a patchwork of posters, doors and windows.
struct Hall {
  Vec3 corner;  ///< The ceiling's corner at positive x and y.
  Color floor;
  Color walls;
};

/// One venue and one robot: all that stays the same from frame to frame. It is a plain value, so a
/// test may change any part before rendering.
struct World {
  std::uint64_t seed = 0;
  WorldOptions options;
  Field field;  ///< As described, with the sizes and places that were left out filled in.
  View view = View::kMirror;
  std::vector<Color> paints;  ///< By label.
  float carpet_grain = 0;     ///< How much the floor's brightness varies.
  Hall hall;
  Lighting lighting;
  std::vector<Solid> scenery;  ///< Walls, landmarks and onlookers.
  double robot_radius = 0;
  std::vector<Solid> body;  ///< The robot that carries the camera, in its own frame.
  Camera camera;
  Sensor sensor;
};

/// Draws paints, lamps, clutter, a robot and its camera at random.
[[nodiscard]] World draw_world(const Field& field, View view, Size size, std::uint64_t seed,
                               const WorldOptions& options = {});

struct Ball {
  int movable = 0;  ///< An index into `Field::movables`.
  Vec2 position;
};

/// What flicker does to a frame: row `y` gets `1 + depth * cos(phase + y * phase_per_row)` of the
/// light.
struct Bands {
  double depth = 0;
  double phase = 0;
  double phase_per_row = 0;
};

/// Where everything that moves is, in the field frame.
struct Moment {
  std::uint64_t seed = 0;  ///< For the sensor's noise.
  Pose robot;              ///< It carries the camera. An overhead view has no such robot.
  std::vector<Ball> balls;
  std::vector<Pose> others;  ///< Other robots.
  std::vector<Solid> distractors;
  float exposure = 1;  ///< The drift of the camera's automatic exposure.
  Bands bands;
};

/// On a field with markers, the id that `Moment::others[index]` wears. Even ones are blue.
[[nodiscard]] std::optional<int> robot_id(const World& world, int index);

enum class BallPlace {
  kNearby,  ///< Near enough to cover some pixels, and usually in view.
  kInDribbler,
  kAbsent,
};

/// Places the robots and the balls at random. Moments with different numbers are unrelated.
[[nodiscard]] Moment draw_moment(const World& world, std::uint64_t number,
                                 BallPlace ball = BallPlace::kNearby);

}  // namespace ocellus::sim
