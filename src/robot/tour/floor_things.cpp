// The part of the sampler that finds what lies on the floor.

#include <algorithm>

#include "likeness.hpp"
#include "ocellus/color/palette_fit.hpp"
#include "ocellus/color/tint.hpp"
#include "ocellus/core/hsv.hpp"
#include "sampler.hpp"
#include "sights.hpp"

namespace ocellus::tour {
namespace {

constexpr std::size_t kMostPixels = 200;
constexpr Label kPale = 1;
constexpr Label kVivid = 2;

// A ball has no place to be known by, so its word has to tell it from a plug or a marker.
bool may_be_called(Rgb color, std::string_view word) {
  constexpr double kWidestHueError = 0.7;  // Radians.
  const std::optional<ColorWord> meaning = find_color_word(word);
  if (!meaning || meaning->saturation == 0) return true;
  const Vec2 expected = tint_of(rgb_of({meaning->hue, meaning->saturation, meaning->value}));
  return std::abs(wrapped(angle_of(tint_of(color)) - angle_of(expected))) < kWidestHueError;
}

}  // namespace

LabelImage Sampler::unlike_floor(const Cells& floor, Rgb typical) const {
  constexpr float kLeastSaturation = 0.35F;
  const Likeness likeness(typical);
  const Shade ground = shade_of(typical);
  LabelImage odd(surfaces_.size());
  for (const Cell cell : floor) {
    const Rgb color = color_at(cell);
    if (likeness.distance(color) < 1.6F * Likeness::kSamePatch) continue;
    const Shade shade = shade_of(color);
    if (shade.saturation() > kLeastSaturation) {
      odd(cell.x, cell.y) = kVivid;
    } else if (shade.light > ground.light || ground.saturation() < kLeastSaturation) {
      odd(cell.x, cell.y) = kPale;
    }
  }
  return odd;
}

// What is unlike the floor and near a line is one, if there is about as much as there should be.
std::optional<Swatch> Sampler::lines_among(const LabelImage& odd, Rgb floor) const {
  if (!lines_ || !field_.lines) return std::nullopt;
  const double width = field_.lines->width.value_or(norm(lines_->corner()) / 70);
  const double farthest = 20 * width + 2 * scenery_.camera().mounting.position.z;
  const Vec2 heading = towards(fix_.pose.heading);
  Cells near;
  int expected = 0;
  for (int y = 0; y < odd.height(); ++y) {
    for (int x = y % 2; x < odd.width(); x += 2) {
      const std::optional<Ray>& ray = rays_(x, y);
      if (!ray || surfaces_(x, y) != Scenery::kFloor) continue;
      const Vec3 point = ray->at(-ray->origin.z / ray->direction.z);
      const Vec2 place{point.x, point.y};
      if (!(norm(place) < farthest)) continue;
      const Vec2 on_field = fix_.pose.position + turned(place, heading);
      double gap = farthest;
      for (const LineMap::Piece& piece : lines_->pieces()) {
        const Vec2 half = piece.half_length * piece.along;
        gap =
            std::min(gap, distance_to_segment(on_field, piece.middle - half, piece.middle + half));
      }
      expected += gap < width / 2 ? 1 : 0;
      const double doubt = 2 * (fix_.position_error + fix_.heading_error * norm(place));
      if (odd(x, y) != kUnknown && gap < width / 2 + doubt) near.push_back({x, y});
    }
  }
  if (expected < kLeastCells || std::ssize(near) < expected / 3 ||
      std::ssize(near) > 3 * expected) {
    return std::nullopt;
  }

  // Thin lines are mostly blends with the floor, so the paint is told by those least like it.
  std::vector<Rgb> pixels = colors_of(near, kMostPixels);
  const Likeness ground(floor);
  std::ranges::sort(pixels, std::greater{}, [&](Rgb color) { return ground.distance(color); });
  const Rgb typical = median_color(std::span(pixels).first(2 * pixels.size() / 3));
  const Likeness likeness(typical);
  const std::size_t all = pixels.size();
  std::erase_if(pixels, [&](Rgb color) { return likeness.distance(color) > Likeness::kSamePaint; });
  if (pixels.size() < all / 2) return std::nullopt;
  return Swatch{field_.lines->color, -1, 2 * static_cast<int>(near.size()), typical, pixels};
}

// The patch that best fills the outline that a ball would have there, and no more.
std::optional<Swatch> Sampler::ball_among(const LabelImage& odd, const Movable& ball,
                                          double radius) const {
  const std::string_view word = field_.colors[ball.color - 1].word;
  const Label wanted =
      find_color_word(word).value_or(ColorWord{.saturation = 1}).saturation > 0 ? kVivid : kPale;
  std::optional<Swatch> best;
  double best_overlap = 0.55;
  BlobFinder finder;
  for (const Blob& blob : finder.find(odd, kLeastCells)) {
    const auto place = scenery_.camera().floor_point(step_ * blob.centroid, radius);
    if (blob.label != wanted || !place) continue;
    // A goal has sides that its description leaves out.
    const auto is_beside = [&, spot = fix_.pose.to_field(*place)](const Face& face) {
      return !face.is_wall && distance_to_segment(spot, face.from, face.to) <
                                  face.width() / 4 + 2 * (radius + fix_.position_error);
    };
    if (std::ranges::any_of(scenery_.faces(), is_beside)) continue;
    Cells both;
    int either = 0;
    const int margin = std::max(blob.box.width(), blob.box.height()) / 2 + 2;
    for (int y = blob.box.top - margin; y <= blob.box.bottom + margin; ++y) {
      for (int x = blob.box.left - margin; x <= blob.box.right + margin; ++x) {
        if (!shows({x, y})) continue;
        const Ray ray = rays_(x, y).value_or(Ray{});
        const bool on_ball =
            norm(cross(Vec3{place->x, place->y, radius} - ray.origin, ray.direction)) < radius;
        either += on_ball || odd(x, y) == wanted ? 1 : 0;
        if (on_ball && odd(x, y) == wanted) both.push_back({x, y});
      }
    }
    const double overlap = static_cast<double>(both.size()) / std::max(either, 1);
    if (overlap <= best_overlap) continue;
    std::vector<Rgb> pixels = colors_of(both, kMostPixels);
    const Rgb typical = median_color(pixels);
    if (!may_be_called(typical, word)) continue;
    best = Swatch{ball.color, -1, static_cast<int>(both.size()), typical, std::move(pixels)};
    best_overlap = overlap;
  }
  return best;
}

}  // namespace ocellus::tour
