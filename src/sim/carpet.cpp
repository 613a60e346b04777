#include "carpet.hpp"

#include <algorithm>

#include "draw.hpp"
#include "props.hpp"
#include "shapes.hpp"

namespace ocellus::sim {
namespace {

constexpr int kCellsAlong = 192;
constexpr int kCellsPerBlock = 3;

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

/// Calls `visit(i, j)` for the cells of a grid that may lie within `reach` of a segment. All is
/// measured in cells.
template <class Visit>
void for_cells_near(Size grid, LineSegment segment, double reach, const Visit& visit) {
  const auto span_of = [&](double a, double b, int count) {
    return std::pair(static_cast<int>(std::clamp<double>(std::min(a, b) - reach, 0, count)),
                     static_cast<int>(std::clamp<double>(std::max(a, b) + reach + 1, 0, count)));
  };
  const auto [left, right] = span_of(segment.from.x, segment.to.x, grid.width);
  const auto [top, bottom] = span_of(segment.from.y, segment.to.y, grid.height);
  for (int j = top; j < bottom; ++j) {
    for (int i = left; i < right; ++i) {
      const double distance =
          distance_to(segment, {static_cast<double>(i), static_cast<double>(j)});
      if (distance < reach) visit(i, j, distance);
    }
  }
}

/// Where a point's shadow falls.
Vec2 shadow_of(Vec3 point, Vec3 lamp) {
  const float stretch = lamp.z / std::max(lamp.z - point.z, 0.1F * lamp.z);
  return below(lamp + stretch * (point - lamp));
}

/// Smooth noise around 0, with features about one unit wide.
float mottle(float x, float y) {
  const int i = cell_of(x);
  const int j = cell_of(y);
  const auto across = [&](int row) {
    const float left = cell_noise(i, row, 2);
    return left + (x - static_cast<float>(i)) * (cell_noise(i + 1, row, 2) - left);
  };
  const float near = across(j);
  return near + (y - static_cast<float>(j)) * (across(j + 1) - near) - 0.5F;
}

}  // namespace

Carpet::Carpet(const World& world, std::span<const Solid> shadow_casters)
    : world_(world),
      corner_(above(floor_corner(world), 0)),
      cell_(2 * std::max(corner_.x, corner_.y) / kCellsAlong) {
  const auto points_along = [&](float half) { return static_cast<int>(2 * half / cell_) + 3; };
  light_.reset({points_along(corner_.x), points_along(corner_.y)}, world.lighting.ambient);
  for (const Lamp& lamp : world.lighting.lamps) add_lamp(lamp, shadow_casters);
  // Wear and the lie of the pile darken lines and carpet alike.
  for (int j = 0; j < light_.height(); ++j) {
    for (int i = 0; i < light_.width(); ++i) {
      const float wear = mottle(0.11F * static_cast<float>(i), 0.11F * static_cast<float>(j));
      light_(i, j) = (1 + 0.7F * world.carpet_grain * wear) * light_(i, j);
    }
  }
  blocks_ = {light_.width() / kCellsPerBlock + 1, light_.height() / kCellsPerBlock + 1};
  lines_near_.resize(static_cast<std::size_t>(blocks_.width) * blocks_.height);
  if (world.field.lines) index_lines(*world.field.lines);
}

Vec2 Carpet::place_of(int i, int j) const { return {i * cell_ - corner_.x, j * cell_ - corner_.y}; }

void Carpet::index_lines(const Lines& lines) {
  const double block = kCellsPerBlock * cell_;
  const auto in_blocks = [&](Vec2 place) {
    return (place + below(corner_)) / block - Vec2{0.5, 0.5};
  };
  for (const LineSegment& piece : straight_pieces(lines)) {
    for_cells_near(blocks_, {in_blocks(piece.from), in_blocks(piece.to)},
                   1.2 + *lines.width / 2 / block, [&](int i, int j, double /*distance*/) {
                     lines_near_[j * blocks_.width + i].push_back(piece);
                   });
  }
}

void Carpet::add_lamp(const Lamp& lamp, std::span<const Solid> shadow_casters) {
  // A solid's shadow is taken to be that of its hull, with a soft edge.
  Plane<float> lit(light_.size(), 1);
  const auto in_cells = [&](Vec3 point) {
    return (shadow_of(point, lamp.position) + below(corner_)) / cell_;
  };
  for (const Solid& solid : shadow_casters) {
    const Capsule hull = hull_of(solid);
    const double radius = hull.radius / cell_;
    const double softness = 1 + 0.3 * radius;
    const double darkness = std::min(1.0, 2 * radius);
    for_cells_near(lit.size(), {in_cells(hull.from), in_cells(hull.to)}, radius + softness / 2,
                   [&](int i, int j, double distance) {
                     const double cover = std::min(1.0, (radius - distance) / softness + 0.5);
                     lit(i, j) = std::min(lit(i, j), static_cast<float>(1 - darkness * cover));
                   });
  }
  for (int j = 0; j < light_.height(); ++j) {
    for (int i = 0; i < light_.width(); ++i) {
      light_(i, j) += lit(i, j) * light_from(lamp, above(place_of(i, j), 0), {0, 0, 1});
    }
  }
}

Color Carpet::light_at(Vec3 point) const {
  const Vec3 cells = (1 / cell_) * (point + corner_);
  const int i = static_cast<int>(cells.x);
  const int j = static_cast<int>(cells.y);
  const float share = cells.x - static_cast<float>(i);
  return mix(mix(light_(i, j), light_(i + 1, j), share),
             mix(light_(i, j + 1), light_(i + 1, j + 1), share), cells.y - static_cast<float>(j));
}

Carpet::Spot Carpet::look(Vec3 point, Vec3 direction, float pixel_width) const {
  // Tufts average out where a pixel covers many of them.
  const float tuft = 0.03F * static_cast<float>(world_.robot_radius);
  const float grain = cell_noise(cell_of(point.x / tuft), cell_of(point.y / tuft), 1) - 0.5F;
  const float contrast = 2 * world_.carpet_grain * std::min(1.0F, tuft / pixel_width);
  Label label = world_.field.floor.color;
  Color paint = (1 + contrast * grain) * world_.paints[label];

  const Vec3 blocks = (1 / (kCellsPerBlock * cell_)) * (point + corner_);
  const int block = static_cast<int>(blocks.y) * blocks_.width + static_cast<int>(blocks.x);
  double cover = 0;
  for (const LineSegment& piece : lines_near_[block]) {
    const double half_width = *world_.field.lines->width / 2;
    const double distance = distance_to(piece, below(point));
    if (distance < half_width) label = world_.field.lines->color;
    // At a glancing angle a pixel stretches along the line of sight.
    const Vec2 along = piece.to - piece.from;
    const double slant = cross(along, below(direction)) / direction.z;
    const double reach = pixel_width / 2 * std::sqrt(1 + slant * slant / dot(along, along));
    const double overlap =
        std::min(distance + reach, half_width) - std::max(distance - reach, -half_width);
    cover = std::max(cover, overlap / (2 * reach));
  }
  if (cover > 0) {
    paint = mix(paint, world_.paints[world_.field.lines->color], static_cast<float>(cover));
  }
  return {paint * light_at(point), label};
}

}  // namespace ocellus::sim
