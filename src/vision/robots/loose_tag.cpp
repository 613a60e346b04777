#include "loose_tag.hpp"

#include <algorithm>
#include <cmath>

#include "ocellus/core/ramp.hpp"

namespace ocellus {
namespace {

// A Very Small Size robot's top is a square of this side, in metres.
constexpr double kTopSide = 0.075;

// The fringe that blur leaves between two paints is thin or crooked.
double solidity(const Patch& patch) {
  const Ellipse ellipse = patch.ellipse();
  return ramp(norm(ellipse.major) / norm(ellipse.minor), 4.5, 3) *
         ramp(patch.area() / ellipse.area(), 0.55, 0.8);
}

// Of robots that touch, each patch goes to the one whose own it lies nearest to.
bool is_nearest(const Shapes& shapes, const Blob& team, const Blob& patch) {
  const double own = norm(patch.centroid - team.centroid);
  for (const Blob& other : shapes.blobs) {
    if (2 * other.area < team.area) break;
    if (other.label == team.label && norm(patch.centroid - other.centroid) < own) return false;
  }
  return true;
}

}  // namespace

std::optional<RobotSighting> gather_tag(const Shapes& shapes, int seed, const Slant& slant,
                                        double metre, FunctionRef<bool(const Blob&)> is_patch) {
  const Blob& team = shapes.blobs[seed];
  const Patch& own = shapes.patches[seed];
  const double side = std::sqrt(own.area());
  const double top = kTopSide * metre;
  const double fit = ramp(side / top, 0.2, 0.33) * ramp(side / top, 2.4, 1.8) * solidity(own);
  if (fit == 0) return std::nullopt;

  Patch whole = own;
  const Blob* largest = nullptr;
  for (std::size_t i = 0; i < shapes.blobs.size(); ++i) {
    const Blob& blob = shapes.blobs[i];
    if (blob.area < 0.01 * team.area) break;
    if (blob.area > 3 * team.area || blob.label == team.label ||
        norm(blob.centroid - team.centroid) > std::clamp(top, 0.8 * side, 1.9 * side) ||
        own.gap_to(shapes.patches[i]) > 0.45 * side || !is_patch(blob) ||
        solidity(shapes.patches[i]) < 0.3 || !is_nearest(shapes, team, blob)) {
      continue;
    }
    whole.add(shapes.patches[i]);
    if (largest == nullptr) largest = &blob;
  }

  RobotSighting robot{.pixel = whole.centroid()};
  // The rules ask for no more than the team's patch, but then little tells it from litter.
  robot.quality = fit * (largest != nullptr ? 0.7 : 0.45 * ramp(side / top, 0.33, 0.45));
  if (largest != nullptr && largest->area > 0.45 * team.area && largest->area < 1.7 * team.area &&
      whole.area() - own.area() < 1.2 * largest->area) {
    robot.pixel = (team.centroid + largest->centroid) / 2;
    robot.heading = angle_of(slant.inverse().to_image(team.centroid - largest->centroid));
    robot.colors[0] = largest->label;
  }
  for (const Vec2 extreme : whole.extremes()) {
    robot.radius = std::max(robot.radius, norm(extreme - robot.pixel));
  }
  return robot;
}

}  // namespace ocellus
