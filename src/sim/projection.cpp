#include "projection.hpp"

#include <algorithm>

#include "chance.hpp"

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

/// The slope at `u`, from 0 at the tip to 1 at the rim.
double slope_of(MirrorProfile profile, double rim_slope, double u) {
  const auto hyperbola = [&](double a) {
    return rim_slope * u * std::hypot(1, a) / std::hypot(u, a);
  };
  switch (profile) {
    case MirrorProfile::kSphere:
      return std::tan(std::asin(std::min(0.999, u * std::sin(std::atan(rim_slope)))));
    case MirrorProfile::kParaboloid:
      return rim_slope * u;
    case MirrorProfile::kHyperboloid:
      return hyperbola(0.9);
    case MirrorProfile::kHandFormed:
      return hyperbola(0.55) * (1 + 0.02 * std::sin(4 * kPi * u));
  }
  return 0;
}

/// The mirror's height above its tip at `u`, by the midpoint rule.
double height_of(const Mirror& mirror, double rim_slope, double u) {
  constexpr int kSteps = 16;
  double sum = 0;
  for (int i = 0; i < kSteps; ++i) {
    sum += slope_of(mirror.profile, rim_slope, u * (i + 0.5) / kSteps);
  }
  return mirror.radius * u * sum / kSteps;
}

/// A mirror, shaped so that its rim shows the wanted elevation.
class Reflector {
 public:
  explicit Reflector(const Mirror& mirror) : mirror_(mirror) {
    // The slope and the height of the rim depend on each other, but only weakly.
    for (int i = 0; i < 8; ++i) {
      rim_slope_ = std::tan((kPi / 2 + mirror.rim_elevation - std::atan(spread_at(1))) / 2);
    }
  }

  [[nodiscard]] double focal_px() const { return mirror_.rim_px / spread_at(1); }

  [[nodiscard]] std::vector<Section> sections() const {
    std::vector<Section> sections(static_cast<int>(mirror_.rim_px) + 2);
    const double focal = focal_px();
    double u = 0;
    for (int radius = 0; radius < std::ssize(sections); ++radius) {
      const double spread = radius / focal;
      // Where the pinhole's ray meets the mirror, starting from the ray before.
      for (int i = 0; i < 3; ++i) u = spread * (mirror_.distance + height_at(u)) / mirror_.radius;
      const double tilt = std::atan(slope_of(mirror_.profile, rim_slope_, u));
      sections[radius] = {{u * mirror_.radius, -height_at(u)},
                          off_axis(std::atan(spread) + 2 * tilt)};
    }
    return sections;
  }

 private:
  [[nodiscard]] double height_at(double u) const { return height_of(mirror_, rim_slope_, u); }

  /// The tangent of the angle at which the pinhole sees `u`.
  [[nodiscard]] double spread_at(double u) const {
    return u * mirror_.radius / (mirror_.distance + height_at(u));
  }

  Mirror mirror_;
  double rim_slope_ = 1;
};

}  // namespace

Projection::Projection(const Camera& camera, const Pose& carrier) : camera_(camera) {
  const Vec2 heading = towards(carrier.heading);
  for (Vec3* v : {&camera_.position, &camera_.axis, &camera_.right, &camera_.down}) {
    *v = turned(*v, heading);
  }
  camera_.position += above(carrier.position, 0);

  if (const auto* mirror = std::get_if<Mirror>(&camera.optics)) {
    const Reflector reflector(*mirror);
    rim_px_ = static_cast<float>(mirror->rim_px);
    focal_px_ = static_cast<float>(reflector.focal_px());
    sections_ = reflector.sections();
  } else {
    const int reach = camera.size.width + camera.size.height + 64;
    rim_px_ = static_cast<float>(reach);
    sections_ = sections_of(std::get<Lens>(camera.optics), reach + 2);
  }
}

Ray Projection::ray(float x, float y) const {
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
  return static_cast<float>(norm(Vec2{x, y} - camera_.centre)) - rim_px_;
}

Ray Projection::ray_past_mirror(float x, float y) const {
  const Vec3 offset = above(Vec2{x, y} - camera_.centre, 0);
  return {camera_.position,
          unit(offset.x * camera_.right + offset.y * camera_.down - focal_px_ * camera_.axis)};
}

}  // namespace ocellus::sim
