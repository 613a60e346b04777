#include "flawed_rig.hpp"

#include <algorithm>

namespace ocellus::sim {
namespace {

constexpr int kSteps = 1024;

}  // namespace

FlawedRig::FlawedRig(const Mirror& mirror, const Flaws& flaws, const MirrorShape& shape)
    : radius_(mirror.radius),
      dents_(flaws.dents),
      slopes_{shape.slope_at(0)},
      heights_{0},
      pinhole_{flaws.offset.x, flaws.offset.y, -mirror.distance},
      axes_(rotation({-flaws.tilt.y, flaws.tilt.x, 0})) {
  for (int i = 1; i <= kSteps; ++i) {
    slopes_.push_back(shape.slope_at(i / double{kSteps}));
    heights_.push_back(heights_.back() + radius_ / kSteps * (slopes_[i - 1] + slopes_[i]) / 2);
  }
  const ocellus::Vec3 to_tip = transposed(axes_) * (-1 * pinhole_);
  tip_seen_ = (shape.focal_px() / to_tip.z) * to_tip;
}

Vec2 FlawedRig::in_rim_plane(Vec2 pixel) const {
  const ocellus::Vec3 along = axes_ * (tip_seen_ + ocellus::Vec3{pixel.x, pixel.y, 0});
  const ocellus::Vec3 point = pinhole_ + ((heights_.back() - pinhole_.z) / along.z) * along;
  return {point.x, point.y};
}

FlawedRig::Relief FlawedRig::relief_at(Vec2 place) const {
  const double out = norm(place);
  const double step = radius_ / kSteps;
  const int i = std::min(static_cast<int>(out / step), kSteps - 1);
  const double past = out - i * step;
  const double slope = slopes_[i] + past / step * (slopes_[i + 1] - slopes_[i]);
  Relief relief{heights_[i] + past * (slopes_[i] + slope) / 2,
                slope / std::max(out, 1e-12) * place};

  for (const Dent& dent : dents_) {
    const Vec2 aside = (1 / dent.radius) * (place - dent.centre);
    const double left = std::max(0.0, 1 - dot(aside, aside));
    relief.height += dent.depth * left * left * left;
    relief.gradient = relief.gradient - 6 * dent.depth / dent.radius * left * left * aside;
  }
  return relief;
}

ocellus::Ray FlawedRig::reflected(Vec2 pixel) const {
  Vec2 aim = in_rim_plane(pixel);
  aim = radius_ / std::max(radius_, norm(aim)) * aim;
  const Vec2 start{pinhole_.x, pinhole_.y};
  const Vec2 drift = (aim - start) / (heights_.back() - pinhole_.z);  // For each metre of rise.

  // Newton's method from below cannot overshoot a convex surface.
  double z = 0;
  Vec2 place;
  Relief relief;
  for (int i = 0; i < 20; ++i) {
    place = start + (z - pinhole_.z) * drift;
    relief = relief_at(place);
    if (std::abs(relief.height - z) < 1e-6 * radius_) break;
    z += (relief.height - z) / (1 - dot(relief.gradient, drift));
  }

  const ocellus::Vec3 arriving = ocellus::unit({drift.x, drift.y, 1});
  const ocellus::Vec3 normal = ocellus::unit({relief.gradient.x, relief.gradient.y, -1});
  return {{place.x, place.y, z}, arriving - 2 * dot(arriving, normal) * normal};
}

}  // namespace ocellus::sim
