#include "ocellus/formats/overlay.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "canvas.hpp"
#include "ocellus/core/hsv.hpp"

namespace ocellus {
namespace {

constexpr Rgb kNight{14, 17, 24};
constexpr Rgb kWhite{255, 255, 255};
constexpr Rgb kOutlineColor{110, 225, 255};  ///< Not white, which would pass for a field line.
constexpr Rgb kUnknownColor{96, 96, 104};

std::uint8_t brightness(Rgb color) {
  return static_cast<std::uint8_t>((77 * color.r + 150 * color.g + 29 * color.b) / 256);
}

void tint(RgbImage& image, const LabelImage& labels, const Field& field,
          std::span<const Rgb> colors) {
  // The scenery keeps its texture, and the colours of objects stand out from it.
  std::vector<double> strengths(colors.size(), 0.4);
  for (const Label label : field.object_colors()) strengths[label] = 0.7;

  const Label* label = labels.values().data();
  for (Rgb& pixel : image.values()) {
    if (*label == kUnknown) {
      const std::uint8_t grey = brightness(pixel);
      pixel = mix(mix(pixel, {grey, grey, grey}, 0.7), kNight, 0.55);
    } else {
      pixel = mix(pixel, colors[*label], strengths[*label]);
    }
    ++label;
  }
}

/// A dark edge keeps a line visible on any background.
void draw_edged(RgbImage& image, const Polyline& line, double width, Ink ink) {
  draw_strokes(image, {&line, 1}, 2 * width + 1, {kNight, 0.55 * ink.opacity});
  draw_strokes(image, {&line, 1}, width, ink);
}

struct Area {
  Vec2 low;
  Vec2 high;

  [[nodiscard]] double overlap(const Area& other) const {
    return std::max(0.0, std::min(high.x, other.high.x) - std::max(low.x, other.low.x)) *
           std::max(0.0, std::min(high.y, other.high.y) - std::max(low.y, other.low.y));
  }
};

Area frame_around(const Box& box, double margin) {
  return {{box.left - margin, box.top - margin}, {box.right + margin, box.bottom + margin}};
}

/// The place beside `object`, and within the image, that covers least of what is drawn already.
Area place_tag(const Area& object, Vec2 extent, double gap, Size image,
               std::span<const Area> taken) {
  const Vec2 centred = (object.low + object.high - extent) / 2;
  std::array<Area, 4> places{{{{centred.x, object.low.y - gap - extent.y}},
                              {{centred.x, object.high.y + gap}},
                              {{object.high.x + gap, centred.y}},
                              {{object.low.x - gap - extent.x, centred.y}}}};
  for (Area& place : places) {
    place.low = {std::max(0.0, std::min(place.low.x, image.width - 1 - extent.x)),
                 std::max(0.0, std::min(place.low.y, image.height - 1 - extent.y))};
    place.high = place.low + extent;
  }
  return std::ranges::min(places, {}, [&](const Area& place) {
    double covered = 0;
    for (const Area& area : taken) covered += place.overlap(area);
    return covered;
  });
}

void draw_tag(RgbImage& image, const Area& place, Lettering text, double text_height, Rgb color) {
  const double height = place.high.y - place.low.y;
  const Vec2 centre = (place.low + place.high) / 2;
  const Polyline spine{{place.low.x + height / 2, centre.y}, {place.high.x - height / 2, centre.y}};
  draw_strokes(image, {&spine, 1}, 1.12 * height, {kNight, 0.5});
  draw_strokes(image, {&spine, 1}, height, {color});

  const Vec2 origin = centre - Vec2{text.width, text_height} / 2;
  for (Polyline& stroke : text.strokes) {
    for (Vec2& point : stroke) point = point + origin;
  }
  draw_strokes(image, text.strokes, std::max(1.0, text_height / 6),
               {brightness(color) > 125 ? kNight : kWhite});
}

}  // namespace

std::vector<Rgb> label_colors(const Profile& profile) {
  std::vector<Rgb> colors{kUnknownColor};
  for (const FieldColor& color : profile.field.colors) {
    const auto word = find_color_word(color.word);
    const LearnedColor* learned = profile.palette.find(static_cast<Label>(colors.size()));
    Rgb shown = learned == nullptr ? kUnknownColor : learned->typical;
    if (word) {
      const double value = word->saturation > 0.3 ? std::sqrt(word->value) : word->value;
      shown = mix(rgb_of({word->hue, word->saturation, value}), shown, 0.12);
    }
    colors.push_back(shown);
  }
  return colors;
}

RgbImage draw_overlay(const ImageView& frame, const LabelImage& labels, const Scene& scene,
                      const Profile& profile) {
  const std::vector<Rgb> colors = label_colors(profile);
  RgbImage image = to_rgb(frame);
  tint(image, labels, profile.field, colors);

  // Sizes follow the frame's, so that any overlay looks the same once it fits a screen.
  const double unit = std::max(0.55, std::hypot(image.width(), image.height()) / 900);
  if (!scene.floor_outline.empty()) {
    Polyline outline = scene.floor_outline;
    outline.push_back(outline.front());
    draw_edged(image, outline, 1.2 * unit, {kOutlineColor, 0.8});
  }

  std::vector<Area> taken;
  for (const SeenObject& object : scene.objects) {
    const Area& area = taken.emplace_back(frame_around(object.box, 5 * unit));
    draw_edged(image, rounded_box(area.low, area.high, 4 * unit), 2 * unit, {colors[object.color]});
  }
  for (std::size_t i = 0; i < scene.objects.size(); ++i) {
    const SeenObject& object = scene.objects[i];
    const double text_height = 9.5 * unit;
    Lettering text =
        letter(fmt::format("{} {:.0f}%", object.kind, 100 * object.confidence), text_height);
    const Vec2 extent{text.width + 1.9 * text_height, 2.1 * text_height};
    taken.push_back(place_tag(taken[i], extent, 5 * unit, image.size(), taken));
    draw_tag(image, taken.back(), std::move(text), text_height, colors[object.color]);
  }
  return image;
}

RgbImage shrink_to_width(const RgbImage& image, int max_width) {
  const int step = std::min((image.width() + max_width - 1) / max_width, image.height());
  RgbImage small({image.width() / step, image.height() / step});
  for (int y = 0; y < small.height(); ++y) {
    for (int x = 0; x < small.width(); ++x) {
      std::array<int, 3> sum{};
      for (int i = 0; i < step * step; ++i) {
        const Rgb pixel = image(x * step + i % step, y * step + i / step);
        sum = {sum[0] + pixel.r, sum[1] + pixel.g, sum[2] + pixel.b};
      }
      const auto mean = [&](int total) { return static_cast<std::uint8_t>(total / (step * step)); };
      small(x, y) = {mean(sum[0]), mean(sum[1]), mean(sum[2])};
    }
  }
  return small;
}

}  // namespace ocellus
