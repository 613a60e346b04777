#include "ocellus/optics/free_form.hpp"

#include "ocellus/core/spline.hpp"

namespace ocellus {
namespace {

/// `outward` is the cosine and sine of the azimuth.
double dent_at(const std::vector<std::vector<double>>& curves, double along, Vec2 outward) {
  double sum = 0;
  Vec2 wave = outward;
  for (std::size_t i = 0; i < curves.size(); ++i) {
    sum += spline_at(curves[i], along) * (i % 2 == 0 ? wave.x : wave.y);
    if (i % 2 == 1) wave = turned(wave, outward);
  }
  return sum;
}

/// Where a rising curve has a value, or its nearer end.
double place_of(std::span<const double> curve, double value) {
  double low = 0;
  double high = 1;
  for (int i = 0; i < 15; ++i) {
    const double middle = (low + high) / 2;
    (spline_at(curve, middle) < value ? low : high) = middle;
  }
  const double before = spline_at(curve, low);
  const double rise = spline_at(curve, high) - before;
  return rise > 0 ? low + (high - low) * std::clamp((value - before) / rise, 0.0, 1.0) : low;
}

}  // namespace

std::optional<Ray> FreeForm::ray(Vec2 pixel) const {
  const double distance = norm(pixel - centre);
  if (!(distance <= radius)) return std::nullopt;
  const double along = distance / radius;
  const Vec2 outward = distance > 0 ? (pixel - centre) / distance : Vec2{1, 0};
  const double angle = spline_at(angles, along) + dent_at(lift, along, outward);
  const Vec2 aside = std::sin(angle) * turned(outward, towards(dent_at(swing, along, outward)));
  return Ray{{}, {aside.x, aside.y, std::cos(angle)}};
}

std::optional<Vec2> FreeForm::pixel(Vec3 point) const {
  const double aside = norm(Vec2{point.x, point.y});
  const double angle = std::atan2(aside, point.z);
  const Vec2 bearing = aside > 0 ? Vec2{point.x, point.y} / aside : Vec2{1, 0};

  // Dents are shallow, so taking them from the last guess converges.
  Vec2 outward = bearing;
  double along = place_of(angles, angle);
  for (int i = 0; i < 40; ++i) {
    const Vec2 next = turned(bearing, towards(-dent_at(swing, along, outward)));
    const double round = angle - dent_at(lift, along, next);
    const double miss = std::abs(spline_at(angles, along) - round) + norm(next - outward);
    outward = next;
    if (miss < 1e-7) return centre + along * radius * outward;
    along = place_of(angles, round);
  }
  return std::nullopt;
}

}  // namespace ocellus
