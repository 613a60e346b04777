#include "ocellus/optics/lenses.hpp"

#include <algorithm>
#include <limits>

#include "polynomials.hpp"

namespace ocellus {
namespace {

constexpr int kMaxSteps = 60;
constexpr double kTolerance = 1e-13;

std::optional<Vec2> to_pixel(const Intrinsics& k, std::optional<Vec2> plane) {
  if (!plane) return std::nullopt;
  const Vec2 pixel = k.centre + Vec2{k.fx * plane->x + k.skew * plane->y, k.fy * plane->y};
  return std::isfinite(pixel.x + pixel.y) ? std::optional(pixel) : std::nullopt;
}

Vec2 to_plane(const Intrinsics& k, Vec2 pixel) {
  const double y = (pixel.y - k.centre.y) / k.fy;
  return {(pixel.x - k.centre.x - k.skew * y) / k.fx, y};
}

std::optional<Ray> ray_along(std::optional<Vec3> direction) {
  if (!direction || !std::isnormal(dot(*direction, *direction))) return std::nullopt;
  return Ray{{}, unit(*direction)};
}

/// Moves points of the unit plane: outwards by a ratio of polynomials of the squared radius, and
/// aside by Brown's two tangential terms. It holds from the centre to where it first folds back.
template <std::size_t Above, std::size_t Below>
struct Distortion {
  std::array<double, Above> above;
  std::array<double, Below> below;
  double p1 = 0;
  double p2 = 0;

  [[nodiscard]] std::optional<Vec2> apply(std::optional<Vec2> point) const {
    const std::optional<Moved> moved = point ? move(*point) : std::nullopt;
    return moved ? std::optional(moved->point) : std::nullopt;
  }

  /// Newton's method, with each step shortened until it gains and stays short of the fold.
  [[nodiscard]] std::optional<Vec2> undo(Vec2 target) const {
    const double tolerance = kTolerance * (1 + norm(target));
    Vec2 point;
    Moved moved;
    double share = 1;
    for (int i = 0; i < kMaxSteps; ++i) {
      const Vec2 miss = target - moved.point;
      if (norm(miss) < tolerance) return point;
      const Vec2 next = point + share * moved.step_for(miss);
      if (const auto tried = move(next); tried && norm(target - tried->point) < norm(miss)) {
        point = next;
        moved = *tried;
        share = std::min(1.0, 2 * share);
      } else {
        share /= 2;
      }
    }
    return std::nullopt;
  }

 private:
  /// A distorted point, and the symmetric Jacobian there.
  struct Moved {
    Vec2 point;
    double xx = 1;
    double xy = 0;
    double yy = 1;

    [[nodiscard]] double determinant() const { return xx * yy - xy * xy; }
    [[nodiscard]] Vec2 step_for(Vec2 miss) const {
      return Vec2{yy * miss.x - xy * miss.y, xx * miss.y - xy * miss.x} / determinant();
    }
  };

  [[nodiscard]] bool rises_up_to(double squared_radius) const {
    std::array<double, Above + Below - 1> slope{};  // Times the square of `below`.
    for (std::size_t i = 0; i < Above; ++i) {
      for (std::size_t j = 0; j < Below; ++j) {
        slope[i + j] +=
            above[i] * below[j] * (1 + 2 * (static_cast<double>(i) - static_cast<double>(j)));
      }
    }
    return stays_positive(below, squared_radius) && stays_positive(slope, squared_radius);
  }

  [[nodiscard]] std::optional<Moved> move(Vec2 point) const {
    const double s = dot(point, point);
    if (!rises_up_to(s)) return std::nullopt;
    const ValueAndSlope top = evaluate(above, s);
    const ValueAndSlope bottom = evaluate(below, s);
    const double gain = top.value / bottom.value;
    const double growth = 2 * (top.slope - gain * bottom.slope) / bottom.value;
    const auto [x, y] = point;
    const Moved moved{.point = gain * point + Vec2{2 * p1 * x * y + p2 * (s + 2 * x * x),
                                                   p1 * (s + 2 * y * y) + 2 * p2 * x * y},
                      .xx = gain + growth * x * x + 2 * p1 * y + 6 * p2 * x,
                      .xy = growth * x * y + 2 * p1 * x + 2 * p2 * y,
                      .yy = gain + growth * y * y + 6 * p1 * y + 2 * p2 * x};
    return moved.xx > 0 && moved.determinant() > 0 ? std::optional(moved) : std::nullopt;
  }
};

Distortion<4, 4> distortion_of(const Pinhole& lens) {
  const auto [k1, k2, p1, p2, k3, k4, k5, k6] = lens.distortion;
  return {{1, k1, k2, k3}, {1, k4, k5, k6}, p1, p2};
}

Distortion<5, 1> distortion_of(const Fisheye& lens) {
  const auto [k1, k2, k3, k4] = lens.distortion;
  return {{1, k1, k2, k3, k4}, {1}};
}

Distortion<3, 1> distortion_of(const Unified& lens) {
  const auto [k1, k2, p1, p2] = lens.distortion;
  return {{1, k1, k2}, {1}, p1, p2};
}

/// Divides x and y by `a * distance + b * z`: the step that all the sphere models share.
struct SphereProjection {
  double a = 0;
  double b = 1;

  /// The second condition is where the sphere's far side turns away, if `a` exceeds `b`.
  [[nodiscard]] bool sees(double distance, double z) const {
    return a * distance + b * z > 0 && b * distance + a * z > 0;
  }

  [[nodiscard]] std::optional<Vec2> apply(Vec3 point) const {
    const double distance = norm(point);
    if (!sees(distance, point.z)) return std::nullopt;
    return Vec2{point.x, point.y} / (a * distance + b * point.z);
  }

  /// The point of the unit sphere.
  [[nodiscard]] std::optional<Vec3> undo(std::optional<Vec2> plane) const {
    if (!plane) return std::nullopt;
    const double s = dot(*plane, *plane);
    const double root = std::sqrt(1 + (b * b - a * a) * s);
    const Vec2 aside = (a + b * root) * *plane;
    const Vec3 point = (1 / (1 + b * b * s)) * Vec3{aside.x, aside.y, root - a * b * s};
    return sees(1, point.z) ? std::optional(point) : std::nullopt;
  }
};

template <std::size_t N>
bool widens_up_to(std::span<const double> depth, double radius) {
  std::array<double, N> slope{};  // Of the angle to the axis, times a positive factor.
  for (std::size_t i = 0; i < depth.size(); ++i) slope[i] = depth[i] * (1 - static_cast<double>(i));
  return stays_positive(slope, radius);
}

/// Whether the angle to the axis rises all the way from the centre to `radius`.
bool widens_up_to(std::span<const double> depth, double radius) {
  constexpr std::size_t kUsualTerms = 6;
  if (depth.size() <= kUsualTerms) return widens_up_to<kUsualTerms>(depth, radius);
  return depth.size() <= Polynomial::kMaxTerms &&
         widens_up_to<Polynomial::kMaxTerms>(depth, radius);
}

}  // namespace

std::optional<Ray> Pinhole::ray(Vec2 pixel) const {
  const auto plane = distortion_of(*this).undo(to_plane(intrinsics, pixel));
  return plane ? ray_along(Vec3{plane->x, plane->y, 1}) : std::nullopt;
}

std::optional<Vec2> Pinhole::pixel(Vec3 point) const {
  if (!(point.z > 0)) return std::nullopt;
  return to_pixel(intrinsics, distortion_of(*this).apply(Vec2{point.x, point.y} / point.z));
}

std::optional<Ray> Fisheye::ray(Vec2 pixel) const {
  const auto turn = distortion_of(*this).undo(to_plane(intrinsics, pixel));
  if (!turn || norm(*turn) >= std::numbers::pi) return std::nullopt;
  const double angle = norm(*turn);
  const Vec2 aside = angle > 0 ? std::sin(angle) / angle * *turn : Vec2{};
  return Ray{{}, {aside.x, aside.y, std::cos(angle)}};
}

std::optional<Vec2> Fisheye::pixel(Vec3 point) const {
  const Vec2 aside{point.x, point.y};
  const double reach = norm(aside);
  if (reach == 0) return point.z > 0 ? std::optional(intrinsics.centre) : std::nullopt;
  return to_pixel(intrinsics,
                  distortion_of(*this).apply(std::atan2(reach, point.z) / reach * aside));
}

std::optional<Ray> Unified::ray(Vec2 pixel) const {
  const auto plane = distortion_of(*this).undo(to_plane(intrinsics, pixel));
  return ray_along(SphereProjection{xi, 1}.undo(plane));
}

std::optional<Vec2> Unified::pixel(Vec3 point) const {
  return to_pixel(intrinsics, distortion_of(*this).apply(SphereProjection{xi, 1}.apply(point)));
}

std::optional<Ray> ExtendedUnified::ray(Vec2 pixel) const {
  const double stretch = std::sqrt(beta);
  const auto point = SphereProjection{alpha, 1 - alpha}.undo(stretch * to_plane(intrinsics, pixel));
  return point ? ray_along(Vec3{point->x, point->y, stretch * point->z}) : std::nullopt;
}

std::optional<Vec2> ExtendedUnified::pixel(Vec3 point) const {
  const double stretch = std::sqrt(beta);
  const auto plane =
      SphereProjection{alpha, 1 - alpha}.apply({stretch * point.x, stretch * point.y, point.z});
  return plane ? to_pixel(intrinsics, *plane / stretch) : std::nullopt;
}

std::optional<Ray> DoubleSphere::ray(Vec2 pixel) const {
  const auto second = SphereProjection{alpha, 1 - alpha}.undo(to_plane(intrinsics, pixel));
  if (!second) return std::nullopt;
  const double reach = xi * second->z + std::sqrt(1 - xi * xi * (1 - second->z * second->z));
  return reach > 0 ? ray_along(reach * *second - Vec3{0, 0, xi}) : std::nullopt;
}

std::optional<Vec2> DoubleSphere::pixel(Vec3 point) const {
  const double distance = norm(point);
  if (!(distance + xi * point.z > 0)) return std::nullopt;
  return to_pixel(intrinsics,
                  SphereProjection{alpha, 1 - alpha}.apply(point + Vec3{0, 0, xi * distance}));
}

std::optional<Ray> Polynomial::ray(Vec2 pixel) const {
  const Vec2 plane = to_plane(intrinsics, pixel);
  if (!widens_up_to(depth, norm(plane))) return std::nullopt;
  return ray_along(Vec3{plane.x, plane.y, evaluate(depth, norm(plane)).value});
}

std::optional<Vec2> Polynomial::pixel(Vec3 point) const {
  const Vec2 aside{point.x, point.y};
  const double reach = norm(aside);
  if (depth.empty()) return std::nullopt;
  if (reach == 0) return point.z > 0 ? std::optional(intrinsics.centre) : std::nullopt;

  // Newton's method inside a bracket, from where a parabolic mirror would show the point.
  double low = 0;
  double high = std::numeric_limits<double>::infinity();
  double radius = 2 * depth[0] * reach / (norm(point) + point.z);
  for (int i = 0; i < kMaxSteps; ++i) {
    const ValueAndSlope at = evaluate(depth, radius);
    const double excess = point.z * radius - reach * at.value;
    const double next = radius - excess / (point.z - reach * at.slope);
    const bool holds = widens_up_to(depth, radius);
    if (holds && std::abs(next - radius) <= 1e-9 * radius) {
      return to_pixel(intrinsics, next / reach * aside);
    }
    (holds && excess < 0 ? low : high) = radius;
    radius = holds && next > low && next < high ? next : std::min((low + high) / 2, 2 * radius);
  }
  return std::nullopt;
}

}  // namespace ocellus
