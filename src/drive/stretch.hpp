#pragma once

#include <span>
#include <vector>

#include "ocellus/drive/log.hpp"

namespace ocellus {

/// Poses without a gap, a repeat or a leap. Their times rise and their headings are unwrapped.
struct Stretch {
  std::vector<PoseSample> poses;

  [[nodiscard]] double start() const { return poses.front().time; }
  [[nodiscard]] double end() const { return poses.back().time; }

  /// Interpolates, and holds the poses at the ends.
  [[nodiscard]] Pose at(double time) const;

  /// The mean velocity, in the robot frame.
  [[nodiscard]] Twist velocity(double from, double to) const;
};

/// Whether `next` can follow `last` in one stretch.
[[nodiscard]] bool follows(const PoseSample& last, const PoseSample& next);

/// Those that last long enough to learn from.
[[nodiscard]] std::vector<Stretch> stretches_of(const DriveLog& log);

/// The running integral of inputs, each held until the next. Before the first there is none.
class InputIntegral {
 public:
  explicit InputIntegral(std::span<const TwistSample> samples);

  [[nodiscard]] Twist until(double time) const;
  /// When the next sample comes, which may be never.
  [[nodiscard]] double change_after(double time) const;
  [[nodiscard]] Twist mean(double from, double to) const {
    return (1 / (to - from)) * (until(to) - until(from));
  }

 private:
  std::span<const TwistSample> samples_;
  std::vector<Twist> totals_;
};

[[nodiscard]] inline Pose between(const Pose& a, const Pose& b, double share) {
  return {a.position + share * (b.position - a.position),
          a.heading + share * (b.heading - a.heading)};
}

[[nodiscard]] inline bool is_finite(const Pose& pose) {
  return std::isfinite(pose.position.x + pose.position.y + pose.heading);
}
[[nodiscard]] inline bool is_finite(const Twist& twist) {
  return std::isfinite(twist.forward + twist.left + twist.spin);
}

}  // namespace ocellus
