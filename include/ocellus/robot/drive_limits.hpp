#pragma once

#include "ocellus/core/result.hpp"
#include "ocellus/plan/route.hpp"

namespace ocellus {

/// How hard a robot may be driven, in metres, radians and seconds.
struct DriveLimits {
  double speed = 1;
  double acceleration = 2;
  double spin = 3;
  double spin_acceleration = 15;
};

/// Refuses limits that are not positive numbers, and bounds that enclose nothing.
[[nodiscard]] inline Result<> check_limits(const DriveLimits& limits, const Zone& bounds) {
  for (const double limit :
       {limits.speed, limits.acceleration, limits.spin, limits.spin_acceleration}) {
    if (limit > 0 && limit <= 1000) continue;
    return fail("bad_option",
                "limits of speed and acceleration must be above 0 and at most 1000, not {}", limit);
  }
  const Vec2 sides = bounds.high - bounds.low;
  if (sides.x > 0 && sides.y > 0 && std::isfinite(sides.x + sides.y)) return {};
  return fail("bad_option",
              "the bounds {},{},{},{} enclose nothing; give the least x and y, then the greatest",
              bounds.low.x, bounds.low.y, bounds.high.x, bounds.high.y);
}

}  // namespace ocellus
