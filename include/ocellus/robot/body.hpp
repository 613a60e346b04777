#pragma once

#include <optional>
#include <span>

#include "ocellus/core/image.hpp"
#include "ocellus/core/result.hpp"
#include "ocellus/drive/chassis.hpp"

namespace ocellus {

struct TimedFrame {
  ImageView image;
  double time = 0;  ///< When it was captured.
};

/// The robot as someone else's overhead camera sees it.
struct TimedPose {
  Pose pose;
  double time = 0;  ///< When it arrived. That camera's delay is not known.
};

/// One sighting of another robot, on the field. It is as late as the poses are.
struct OtherRobot {
  Vec2 position;
  double radius = 0;
  double time = 0;
  bool is_rough = false;  ///< Centimetres off, so that no velocity can be told from it.
};

/// What has arrived since the last look. Any part may be missing, for now or for good: a robot with
/// its own camera gives frames, and one in a league with shared vision gives poses.
struct Senses {
  std::optional<TimedFrame> frame;       ///< Only the newest.
  std::span<const TimedPose> poses;      ///< Oldest first.
  std::span<const WheelReading> wheels;  ///< Oldest first.
  std::span<const OtherRobot> others;    ///< Oldest first. They come with poses.
  std::optional<Vec2> ball;              ///< On the field. It comes with poses too.
};

/// A robot to sense with and to drive, simulated or at the end of a link. All times are seconds on
/// the caller's clock, and `now` never goes back. Neither call waits. A problem means that the link
/// is broken; a lost packet is not one.
class Body {
 public:
  /// A robot stops when it has heard no command for this long.
  static constexpr double kCommandLife = 0.25;

  virtual ~Body() = default;

  [[nodiscard]] virtual const Chassis& chassis() const = 0;

  /// What it refers to lasts until the next `sense`.
  [[nodiscard]] virtual Result<Senses> sense(double now) = 0;

  /// Asks for a velocity. It may arrive late or never, so send one every cycle.
  [[nodiscard]] virtual Result<> drive(const Twist& command, double now) = 0;
};

}  // namespace ocellus
