#include "tags.hpp"

#include <algorithm>
#include <array>

namespace ocellus {
namespace {

// In letter heights.
constexpr double kLinePitch = 1.5;
constexpr Vec2 kMargin{0.8, 0.55};

double overlap(const Area& a, const Area& b) {
  return std::max(0.0, std::min(a.high.x, b.high.x) - std::max(a.low.x, b.low.x)) *
         std::max(0.0, std::min(a.high.y, b.high.y) - std::max(a.low.y, b.low.y));
}

/// Strokes that fill an area with round corners, for a pen of that `radius`.
std::vector<Polyline> filling(const Area& area, double radius) {
  const double top = area.low.y + radius;
  const double bottom = area.high.y - radius;
  const auto rows = static_cast<int>(std::ceil(2 * (bottom - top) / radius));
  const double left = area.low.x + radius;
  const double right = area.high.x - radius;
  std::vector<Polyline> strokes{{{left, top}, {right, top}, {right, bottom}},
                                {{left, top}, {left, bottom}}};
  for (int row = 1; row <= rows; ++row) {
    const double y = std::lerp(top, bottom, 1.0 * row / rows);
    strokes.push_back({{left, y}, {right, y}});
  }
  return strokes;
}

}  // namespace

void Tagger::tag_at(Vec2 top_left, const Text& text, Rgb color) {
  const Area plate = taken_.emplace_back(within_image(top_left, extent_of(text)));
  const double radius = 0.8 * height_;
  const std::vector<Polyline> fill = filling(plate, radius);
  draw_strokes(image_, fill, 2.3 * radius, {kNight, 0.5});
  draw_strokes(image_, fill, 2 * radius, {color});

  double top = plate.low.y + kMargin.y * height_;
  for (const std::string& line : text) {
    Lettering lettering = letter(line, height_);
    const Vec2 origin{(plate.low.x + plate.high.x - lettering.width) / 2, top};
    for (Polyline& stroke : lettering.strokes) {
      for (Vec2& point : stroke) point = point + origin;
    }
    draw_strokes(image_, lettering.strokes, std::max(1.0, height_ / 6),
                 {brightness(color) > 125 ? kNight : kWhite});
    top += kLinePitch * height_;
  }
}

void Tagger::tag_beside(const Area& object, const Text& text, Rgb color) {
  const Vec2 extent = extent_of(text);
  const Vec2 centred = (object.low + object.high - extent) / 2;
  const std::array places{within_image({centred.x, object.low.y - gap_ - extent.y}, extent),
                          within_image({centred.x, object.high.y + gap_}, extent),
                          within_image({object.high.x + gap_, centred.y}, extent),
                          within_image({object.low.x - gap_ - extent.x, centred.y}, extent)};
  const auto covered = [&](const Area& place) {
    double sum = 0;
    for (const Area& area : taken_) sum += overlap(place, area);
    return sum;
  };
  tag_at(std::ranges::min(places, {}, covered).low, text, color);
}

void Tagger::tag_beyond(Vec2 tail, Vec2 tip, const Text& text, Rgb color) {
  const Vec2 half = extent_of(text) / 2;
  const Vec2 way = (tip - tail) / norm(tip - tail);
  tag_at(tip + Vec2{way.x * (half.x + gap_), way.y * (half.y + gap_)} - half, text, color);
}

Vec2 Tagger::extent_of(const Text& text) const {
  Vec2 block{0, height_ * (1 + kLinePitch * static_cast<double>(text.size() - 1))};
  for (const std::string& line : text) block.x = std::max(block.x, letter(line, height_).width);
  return block + 2 * height_ * kMargin;
}

Area Tagger::within_image(Vec2 top_left, Vec2 extent) const {
  const Vec2 low{std::max(0.0, std::min(top_left.x, image_.width() - 1 - extent.x)),
                 std::max(0.0, std::min(top_left.y, image_.height() - 1 - extent.y))};
  return {low, low + extent};
}

}  // namespace ocellus
