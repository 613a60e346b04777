#pragma once

#include <functional>
#include <memory>

#include "ocellus/robot/body.hpp"
#include "ocellus/sim/physique.hpp"
#include "ocellus/sim/render.hpp"

namespace ocellus::sim {

inline constexpr double kFrameRate = 30;

/// Lamps on the mains, seen through a rolling shutter.
struct Flicker {
  double depth = 0;              ///< How far the light swings about its mean, from 0 to 1.
  double hertz = 100;            ///< Twice the mains'.
  double exposure_time = 0.004;  ///< A whole number of periods cures it.
  double readout_time = 0.025;   ///< From the top row to the bottom one.
};

struct SimulatorOptions {
  /// Without frames the robot gets poses from overhead, and nothing is rendered.
  bool frames = true;
  /// These steer the camera towards the brightness, and the colour, of its first frame.
  bool auto_exposure = false;
  bool auto_white_balance = false;
  double settling_time = 0.3;  ///< Their time constant.
  Flicker flicker;
  Executor* executor = &serial_executor();
  /// If set, it gets each frame that the body gives, with its time.
  std::function<void(const ImageView&, double)> on_frame;
};

/// What a frame was made from.
struct Shot {
  int number = 0;  ///< Counted from time 0, dropped frames included.
  Moment moment;
  double lift = 0;  ///< How high the robot was being held.
  Truth truth;
};

/// A robot in a world, from time 0. Whatever learns or drives gets `body()`, which leads to nothing
/// else here. The rest is for the scenario, and acts at the latest time that the body was told.
class Simulator {
 public:
  Simulator(World world, const Moment& start, const Physique& physique,
            const SimulatorOptions& options = {});
  ~Simulator();

  [[nodiscard]] Body& body();

  [[nodiscard]] const World& world() const;
  [[nodiscard]] const Moment& moment() const;

  /// Of the frame that the body gave last.
  [[nodiscard]] const Shot& shot() const;

  /// How many times the robot has run into a wall, a goal or another robot.
  [[nodiscard]] int contacts() const;

  /// Changes the light, or anything else. Frames that are on their way still show the old world.
  void set_world(World world);

  /// Moves everything at once. The robot's sensors notice nothing.
  void set_moment(const Moment& moment);

  /// Lifts the robot, and puts it down `seconds` later. Its gyro feels the turn; its wheels do not.
  void carry(const Pose& to, double seconds);

 private:
  class Robot;
  std::unique_ptr<Robot> robot_;
};

/// A robot in the middle of an endless, empty floor, which gets poses from overhead.
[[nodiscard]] inline Simulator open_floor(const Physique& physique, std::uint64_t seed) {
  return {{.seed = seed, .robot_radius = physique.chassis.radius}, {}, physique, {.frames = false}};
}

}  // namespace ocellus::sim
