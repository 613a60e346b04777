#include "mirror_shape.hpp"

#include <algorithm>

#include "chance.hpp"

namespace ocellus::sim {
namespace {

double listed_slope(const std::vector<double>& slopes, double u) {
  const double place = u * static_cast<double>(slopes.size() - 1);
  const std::size_t before = std::min(static_cast<std::size_t>(place), slopes.size() - 2);
  return std::lerp(slopes[before], slopes[before + 1], place - static_cast<double>(before));
}

}  // namespace

MirrorShape::MirrorShape(const Mirror& mirror) : mirror_(mirror) {
  // The slope and the height of the rim depend on each other, but only weakly.
  for (int i = 0; i < 8; ++i) {
    rim_slope_ = std::tan((kPi / 2 + mirror.rim_elevation - std::atan(rim_spread())) / 2);
  }
}

double MirrorShape::slope_at(double u) const {
  const auto hyperbola = [&](double a) {
    return rim_slope_ * u * std::hypot(1, a) / std::hypot(u, a);
  };
  switch (mirror_.profile) {
    case MirrorProfile::kSphere:
      return std::tan(std::asin(std::min(0.999, u * std::sin(std::atan(rim_slope_)))));
    case MirrorProfile::kParaboloid:
      return rim_slope_ * u;
    case MirrorProfile::kHyperboloid:
      return hyperbola(0.9);
    case MirrorProfile::kHandFormed:
      return hyperbola(0.55) * (1 + 0.02 * std::sin(4 * kPi * u));
    case MirrorProfile::kCone:
      return rim_slope_;
    case MirrorProfile::kListed:
      return listed_slope(mirror_.slopes, u);
  }
  return 0;
}

double MirrorShape::height_at(double u) const {
  // The midpoint rule, with a step for each listed slope as those need not be smooth.
  const int steps = std::max(16, static_cast<int>(mirror_.slopes.size()));
  double sum = 0;
  for (int i = 0; i < steps; ++i) sum += slope_at(u * (i + 0.5) / steps);
  return mirror_.radius * u * sum / steps;
}

}  // namespace ocellus::sim
