#include "carpet.hpp"

#include <algorithm>

#include "draw.hpp"
#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "carpet.cpp"
#include <hwy/foreach_target.h>

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ocellus::sim::HWY_NAMESPACE {
namespace {

/// Where a point's shadow falls.
Vec2 shadow_of(Vec3 point, Vec3 lamp) {
  const float stretch = lamp.z / std::max(lamp.z - point.z, 0.1F * lamp.z);
  return below(lamp + stretch * (point - lamp));
}

/// The first and one past the last of `count` cells that may lie within `reach` of `a` to `b`.
std::pair<int, int> cells_near(float a, float b, float reach, int count) {
  const auto end = static_cast<float>(count);
  return {static_cast<int>(std::clamp(std::min(a, b) - reach, 0.0F, end)),
          static_cast<int>(std::clamp(std::max(a, b) + reach + 1, 0.0F, end))};
}

/// A solid's shadow is taken to be that of its hull, with a soft edge. All is measured in cells.
void cast_shadow(const Carpet& carpet, const Capsule& hull, Vec3 lamp, Plane<float>& lit) {
  const Vec3 from = above((shadow_of(hull.from, lamp) + below(carpet.corner)) / carpet.cell, 0);
  const Vec3 to = above((shadow_of(hull.to, lamp) + below(carpet.corner)) / carpet.cell, 0);
  const float radius = hull.radius / carpet.cell;
  const float softness = 1 + 0.3F * radius;
  const float darkness = std::min(1.0F, 2 * radius);
  const auto [left, right] = cells_near(from.x, to.x, radius + softness / 2, lit.width());
  const auto [top, bottom] = cells_near(from.y, to.y, radius + softness / 2, lit.height());
  if (left == right) return;
  for (int j = top; j < bottom; ++j) {
    for (int i = left / kLanes * kLanes; i < right; i += kLanes) {
      const Vec3s away = away_from(from, to - from, {counting_from(i), static_cast<float>(j), 0});
      const Floats cover = min(1, (radius - sqrt(dot(away, away))) * (1 / softness) + 0.5F);
      store(min(load(&lit(i, j)), 1 - darkness * cover), &lit(i, j));
    }
  }
}

Floats noise_along_row(Floats x, Floats row) {
  const Floats i = floor(x);
  const Floats left = cell_noise(i, row, 2);
  return left + (x - i) * (cell_noise(i + 1, row, 2) - left);
}

/// Smooth noise around 0, with features about one unit wide.
Floats mottle(Floats x, Floats y) {
  const Floats j = floor(y);
  const Floats near = noise_along_row(x, j);
  return near + (y - j) * (noise_along_row(x, j + 1) - near) - 0.5F;
}

void shed_light(Carpet& carpet, const World& world, std::span<const Capsule> shadow_casters) {
  const std::vector<Lamp>& lamps = world.lighting.lamps;
  carpet.lit.resize(lamps.size());
  for (std::size_t k = 0; k < lamps.size(); ++k) {
    carpet.lit[k].reset(carpet.light.size(), 1);
    for (const Capsule& hull : shadow_casters) {
      cast_shadow(carpet, hull, lamps[k].position, carpet.lit[k]);
    }
  }
  for (int j = 0; j < carpet.light.height(); ++j) {
    for (int i = 0; i < carpet.light.width(); i += kLanes) {
      const Vec3s cells{counting_from(i), static_cast<float>(j), 0};
      const Vec3s place = carpet.cell * cells - carpet.corner;
      Colors light = world.lighting.ambient;
      for (std::size_t k = 0; k < lamps.size(); ++k) {
        light = light + load(&carpet.lit[k](i, j)) * light_from(lamps[k], place, Vec3{0, 0, 1});
      }
      // Wear and the lie of the pile darken lines and carpet alike.
      light = (1 + 0.7F * world.carpet_grain * mottle(0.11F * cells.x, 0.11F * cells.y)) * light;
      hn::StoreInterleaved4(light.x.v, light.y.v, light.z.v, light.z.v, FloatTag(),
                            carpet.light(i, j).data());
    }
  }
}

}  // namespace
}  // namespace ocellus::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ocellus::sim {
namespace {

constexpr int kCellsAlong = 192;

HWY_EXPORT(shed_light);

/// The arcs become chords, which stray from them by less than a thousandth of the radius.
std::vector<LineSegment> straight_pieces(const Lines& lines) {
  std::vector<LineSegment> pieces = lines.segments;
  for (const LineArc& arc : lines.arcs) {
    double sweep = std::min(arc.to - arc.from, 2 * kPi);
    while (sweep < 0) sweep += 2 * kPi;
    const int count = 1 + static_cast<int>(sweep / (5 * kDegree));
    const auto point = [&](int i) {
      return arc.centre + arc.radius * towards(arc.from + sweep * i / count);
    };
    for (int i = 0; i < count; ++i) pieces.push_back({point(i), point(i + 1)});
  }
  return pieces;
}

std::vector<Carpet::Bounds> bounds_of(std::span<const LineSegment> lines, double margin) {
  // Spare lanes keep an empty box, above the floor.
  Carpet::Bounds spare{};
  spare.low.z.fill(1);
  std::vector<Carpet::Bounds> bounds(padded(static_cast<int>(lines.size())) / kMostLanes, spare);
  for (int i = 0; i < std::ssize(lines); ++i) {
    const auto [left, right] = std::minmax(lines[i].from.x, lines[i].to.x);
    const auto [near, far] = std::minmax(lines[i].from.y, lines[i].to.y);
    bounds[i / kMostLanes].low.set(i % kMostLanes, above({left - margin, near - margin}, 0));
    bounds[i / kMostLanes].high.set(i % kMostLanes, above({right + margin, far + margin}, 0));
  }
  return bounds;
}

}  // namespace

void Carpet::lay(const World& world, std::span<const Capsule> shadow_casters) {
  corner = above(floor_corner(world), 0);
  cell = 2 * std::max(corner.x, corner.y) / kCellsAlong;
  const auto points_along = [&](float half) { return static_cast<int>(2 * half / cell) + 3; };
  const Size lattice{padded(points_along(corner.x)), points_along(corner.y)};
  if (light.size() != lattice) light.reset(lattice);
  HWY_DYNAMIC_DISPATCH(shed_light)(*this, world, shadow_casters);

  lines.clear();
  if (world.field.lines) {
    lines = straight_pieces(*world.field.lines);
    line_reach = 1.2F * block() + static_cast<float>(*world.field.lines->width / 2);
  }
  line_bounds = bounds_of(lines, line_reach);
}

}  // namespace ocellus::sim
#endif
