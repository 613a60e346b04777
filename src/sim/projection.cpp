#include "projection.hpp"

#include <algorithm>

#include "mirror_shape.hpp"
#include "ocellus/sim/true_rays.hpp"

namespace ocellus::sim {
namespace {

using Section = Projection::Section;

Vec2 off_axis(double angle) { return {std::sin(angle), std::cos(angle)}; }

std::vector<Section> sections_of(const Lens& lens, int count) {
  std::vector<Section> sections(count);
  for (int radius = 0; radius < count; ++radius) {
    const double k = lens.straightness;
    sections[radius].direction = off_axis(std::atan(k * radius / lens.focal_px) / k);
  }
  return sections;
}

std::vector<Section> sections_of(const Mirror& mirror, const MirrorShape& shape) {
  std::vector<Section> sections(static_cast<int>(mirror.rim_px) + 2);
  const double focal = shape.focal_px();
  double u = 0;
  for (int radius = 0; radius < std::ssize(sections); ++radius) {
    const double spread = radius / focal;
    // Where the pinhole's ray meets the mirror, starting from the ray before.
    for (int i = 0; i < 3; ++i) u = spread * (mirror.distance + shape.height_at(u)) / mirror.radius;
    sections[radius] = {{u * mirror.radius, -shape.height_at(u)},
                        off_axis(std::atan(spread) + 2 * std::atan(shape.slope_at(u)))};
  }
  return sections;
}

}  // namespace

Projection::Projection(const Camera& camera) : camera_(camera) {
  if (const auto* mirror = std::get_if<Mirror>(&camera.optics)) {
    const MirrorShape shape(*mirror);
    rim_px_ = static_cast<float>(mirror->rim_px);
    focal_px_ = static_cast<float>(shape.focal_px());
    if (mirror->flaws) {
      rig_.emplace(*mirror, *mirror->flaws, shape);
    } else {
      sections_ = sections_of(*mirror, shape);
    }
  } else {
    const int reach = camera.size.width + camera.size.height + 64;
    rim_px_ = static_cast<float>(reach);
    sections_ = sections_of(std::get<Lens>(camera.optics), reach + 2);
  }
}

Vec3 Projection::from_rig(ocellus::Vec3 v) const {
  return static_cast<float>(v.x) * camera_.right + static_cast<float>(v.y) * camera_.down -
         static_cast<float>(v.z) * camera_.axis;
}

Ray Projection::ray(float x, float y) const {
  if (rig_) {
    const auto [origin, direction] = rig_->reflected(Vec2{x, y} - camera_.centre);
    return {camera_.position + from_rig(origin), from_rig(direction)};
  }
  const auto dx = static_cast<float>(x - camera_.centre.x);
  const auto dy = static_cast<float>(y - camera_.centre.y);
  const float radius = std::sqrt(dx * dx + dy * dy);
  const Vec3 out = (1 / std::max(radius, 1e-6F)) * (dx * camera_.right + dy * camera_.down);

  const float clamped = std::min(radius, rim_px_);
  const int index = static_cast<int>(clamped);
  const double share = clamped - static_cast<float>(index);
  const auto in_space = [&](Vec2 Section::* part) {
    const Vec2 before = sections_[index].*part;
    const Vec2 v = before + share * (sections_[index + 1].*part - before);
    return static_cast<float>(v.x) * out + static_cast<float>(v.y) * camera_.axis;
  };
  return {camera_.position + in_space(&Section::origin), in_space(&Section::direction)};
}

float Projection::beyond_rim(float x, float y) const {
  if (rig_) return rim_px_ * static_cast<float>(rig_->reach(Vec2{x, y} - camera_.centre) - 1);
  return static_cast<float>(norm(Vec2{x, y} - camera_.centre)) - rim_px_;
}

Ray Projection::ray_past_mirror(float x, float y) const {
  const Vec3 offset = above(Vec2{x, y} - camera_.centre, 0);
  return {camera_.position,
          unit(offset.x * camera_.right + offset.y * camera_.down - focal_px_ * camera_.axis)};
}

TrueRays true_rays(const Camera& camera) {
  return [projection = Projection(camera)](Vec2 pixel) -> std::optional<ocellus::Ray> {
    const auto x = static_cast<float>(pixel.x);
    const auto y = static_cast<float>(pixel.y);
    if (!(projection.beyond_rim(x, y) < 0)) return std::nullopt;
    const auto [from, along] = projection.ray(x, y);
    return ocellus::Ray{{from.x, from.y, from.z}, ocellus::unit({along.x, along.y, along.z})};
  };
}

}  // namespace ocellus::sim
