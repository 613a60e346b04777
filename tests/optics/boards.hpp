#pragma once

// Chessboards as cameras see them, worked out with none of the product's camera models.

#include <algorithm>
#include <array>
#include <string>

#include "ocellus/core/random.hpp"
#include "ocellus/core/space.hpp"
#include "ocellus/optics/board.hpp"

namespace ocellus::boards {

inline constexpr Size kFrame{320, 240};

/// A round lens or mirror, with the classical law `radius = focal * g(k * angle) / k`, where g is
/// the tangent, or the sine if `k` is negative.
struct TrueCamera {
  std::string name;
  double k = 1;
  double focal = 1;
  double widest = 1;  ///< Angle to the axis.
  Vec2 centre{163.2, 117.6};

  [[nodiscard]] Vec2 pixel(Vec3 point) const {
    const Vec2 aside{point.x, point.y};
    const double angle = std::atan2(norm(aside), point.z);
    if (angle > widest) return {-1e3, -1e3};
    return centre +
           focal * (k > 0 ? std::tan(k * angle) : std::sin(k * angle)) / k / norm(aside) * aside;
  }
  [[nodiscard]] Vec3 ray(Vec2 at) const {
    const double radius = norm(at - centre);
    const double bent = k * radius / focal;
    const double angle =
        std::min(widest, (k > 0 ? std::atan(bent) : std::asin(std::max(bent, -1.0))) / k);
    const Vec2 aside = std::sin(angle) / radius * (at - centre);
    return {aside.x, aside.y, std::cos(angle)};
  }
};

inline const TrueCamera kPinhole{"pinhole", 1, 260, 1.2};
inline const TrueCamera kFisheye{"fisheye", -0.5, 85, 1.75};
inline const TrueCamera kMirror{"mirror", 0.45, 50, 1.95};
inline const TrueCamera kCropped{"cropped", 0.5, 110, 1.9, {70.3, 200.1}};

struct Staging {
  BoardSize size{7, 4};
  double square_px = 14;
  double tilt = 0.5;
  double least_shown = 1;  ///< The share of the corners that are in the frame.
};

/// A board in front of a camera.
struct Sitting {
  TrueCamera camera;
  BoardSize size;
  Mat3 axes;
  Vec3 origin;

  /// Those in the frame, row by row.
  [[nodiscard]] std::vector<BoardCorner> corners() const {
    std::vector<BoardCorner> shown;
    for (int row = 0; row < size.rows; ++row) {
      for (int col = 0; col < size.cols; ++col) {
        const Vec2 at = camera.pixel(origin + col * axes.x + row * axes.y);
        const bool inside =
            at.x > 5 && at.y > 5 && at.x < kFrame.width - 6 && at.y < kFrame.height - 6;
        if (inside) shown.push_back({col, row, at});
      }
    }
    return shown;
  }

  /// From 0 to 1. The board has a thin margin, and stands before a striped wall.
  [[nodiscard]] double light_at(Vec2 at) const {
    const Vec3 ray = camera.ray(at);
    const double distance = dot(origin, axes.z) / dot(ray, axes.z);
    const Vec3 on = transposed(axes) * (distance * ray - origin);
    const double beyond = std::max({-1 - on.x, -1 - on.y, on.x - size.cols, on.y - size.rows});
    if (distance < 0 || !(beyond < 0.3)) return std::fmod(at.x + at.y / 3 + 9, 8) < 4 ? 0.1 : 0.4;
    const bool dark = beyond < 0 && static_cast<int>(std::floor(on.x) + std::floor(on.y)) % 2 == 0;
    return dark ? 0.04 : 0.8;
  }
};

inline Sitting draw_sitting(const TrueCamera& camera, const Staging& staging, Random& random) {
  for (;;) {
    const Vec2 at{random.uniform(0, kFrame.width), random.uniform(0, kFrame.height)};
    const Vec3 sight = camera.ray(at);
    if (norm(camera.pixel(sight) - at) > 1e-3) continue;
    const double angle_a_pixel = std::sqrt(
        norm(cross(camera.ray(at + Vec2{1, 0}) - sight, camera.ray(at + Vec2{0, 1}) - sight)));
    const Vec3 right = unit(cross(sight, {random.normal(), random.normal(), random.normal()}));
    const Vec3 lean{random.uniform(-1, 1), random.uniform(-1, 1), 0};
    Sitting sitting{camera, staging.size,
                    Mat3{right, cross(sight, right), sight} * rotation(staging.tilt * lean)};
    sitting.origin =
        1 / (angle_a_pixel * staging.square_px) * sight -
        sitting.axes * Vec3{(staging.size.cols - 1) / 2.0, (staging.size.rows - 1) / 2.0};
    if (sitting.corners().size() >= staging.least_shown * staging.size.corners()) return sitting;
  }
}

struct Exposure {
  double white = 255;
  double noise = 1.5;
  int blurs = 1;  ///< Each adds half a square pixel of variance.
  /// Hides what is at a pixel.
  bool (*hidden)(Vec2) = [](Vec2) { return false; };
};

/// In warm light that fades to the right, with a gamma of 2.
inline RgbImage photograph(const Sitting& sitting, const Exposure& exposure, Random& random) {
  constexpr std::array<Vec2, 5> kSamples{
      {{0, 0}, {0.2, 0.4}, {0.4, -0.2}, {-0.2, -0.4}, {-0.4, 0.2}}};
  Plane<double> light(kFrame);
  for (int y = 0; y < kFrame.height; ++y) {
    for (int x = 0; x < kFrame.width; ++x) {
      for (const Vec2 offset : kSamples) {
        const Vec2 at = Vec2{1.0 * x, 1.0 * y} + offset;
        light(x, y) += (exposure.hidden(at) ? 0.2 : sitting.light_at(at)) / kSamples.size();
      }
    }
  }
  const std::span<double> values = light.values();
  for (int pass = 0; pass < 2 * exposure.blurs; ++pass) {
    const std::size_t step = pass % 2 == 0 ? 1 : kFrame.width;
    const std::vector<double> sharp(values.begin(), values.end());
    for (std::size_t i = step; i + step < values.size(); ++i) {
      values[i] = (sharp[i - step] + 2 * sharp[i] + sharp[i + step]) / 4;
    }
  }
  RgbImage image(kFrame);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double fade = 1 - 0.5 * static_cast<double>(i % kFrame.width) / kFrame.width;
    const double level =
        exposure.white * std::sqrt(fade * values[i]) + random.normal(0, exposure.noise);
    const auto channel = [&](double gain) {
      return static_cast<std::uint8_t>(std::clamp(gain * level, 0.0, 255.0));
    };
    image.values()[i] = {channel(1), channel(0.9), channel(0.7)};
  }
  return image;
}

inline double distance_to(const std::vector<BoardCorner>& corners, Vec2 pixel) {
  double distance = HUGE_VAL;
  for (const BoardCorner& corner : corners) {
    distance = std::min(distance, norm(corner.pixel - pixel));
  }
  return distance;
}

}  // namespace ocellus::boards
