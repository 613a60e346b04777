#include "meter.hpp"

#include <algorithm>
#include <cmath>

#include "ocellus/core/statistics.hpp"
#include "ocellus/robot/calibrator.hpp"
#include "ocellus/robot/vision.hpp"

namespace ocellus {
namespace {

// Room is left for a brighter part of the field. The brightest twentieth of a thing is its glints.
constexpr double kBrightest = 230;
constexpr double kBelowGlints = 0.95;
// With nothing but floor in view, a ball that comes later must still fit.
constexpr double kBrightestFloor = 140;

constexpr std::size_t kFewestPixels = 12;
constexpr std::size_t kMostPixels = 4000;

}  // namespace

bool Meter::find_field(const ImageView& frame, CalibrationOptions options) {
  options.colors_only = true;
  options.hints.clear();
  Calibrator calibrator(field_, std::move(options));
  const Result<Calibration> learned =
      calibrator.add(frame, "frame").and_then([&] { return calibrator.finish(); });
  if (!learned) return false;
  Vision vision(learned->profile, {.stills = true});
  if (!vision.process(frame, 0)) return false;
  const LabelImage labels = vision.labels(frame);
  grid_ = pick(labels, FloorOutline::step_for(frame.size));

  by_label_.assign(field_.colors.size() + 1, {});
  for (int y = 0; y < labels.height(); ++y) {
    for (int x = 0; x < labels.width(); ++x) {
      if (labels(x, y) != kUnknown) by_label_[labels(x, y)].push_back({x, y});
    }
  }
  for (Pixels& pixels : by_label_) {
    const std::size_t step = 1 + pixels.size() / kMostPixels;
    const std::size_t kept = pixels.size() < kFewestPixels ? 0 : pixels.size() / step;
    for (std::size_t i = 0; i < kept; ++i) pixels[i] = pixels[i * step];
    pixels.resize(kept);
  }
  return true;
}

double Meter::peak(const ImageView& frame, const Pixels& pixels, double share) {
  std::vector<double> values;
  for (const auto [x, y] : pixels) {
    const Rgb color = rgb_at(frame, x, y);
    values.push_back(std::max({color.r, color.g, color.b}));
  }
  return quantile(std::move(values), share);
}

const Meter::Pixels* Meter::white_lines() const {
  if (by_label_.empty() || !field_.lines) return nullptr;
  const Label label = field_.lines->color;
  const std::optional<ColorWord> word = find_color_word(field_.colors[label - 1].word);
  const bool white = word && word->saturation == 0 && word->value > 0.7;
  return white && !by_label_[label].empty() ? &by_label_[label] : nullptr;
}

double Meter::level(const ImageView& frame) const {
  if (by_label_.empty()) {
    constexpr int kAlong = 64;
    Pixels all;
    for (int i = 0; i < kAlong * kAlong; ++i) {
      all.push_back(
          {i % kAlong * frame.size.width / kAlong, i / kAlong * frame.size.height / kAlong});
    }
    // Lamps and windows are let clip, if they fill less than a tenth of the frame.
    return std::max(peak(frame, all, 0.6) / 110, peak(frame, all, 0.9) / 200);
  }
  const auto level_of = [&](const Pixels& pixels) {
    return peak(frame, pixels, kBelowGlints) / kBrightest;
  };
  double objects = 0;
  for (const Label label : field_.object_colors()) {
    objects = std::max(objects, level_of(by_label_[label]));
  }
  const double lines = field_.lines ? level_of(by_label_[field_.lines->color]) : 0;
  // What is far brighter than white paint is a lamp of that colour, and no ball.
  constexpr double kFluorescent = 1.5;
  if (white_lines() != nullptr) objects = std::min(objects, kFluorescent * lines);
  const double floor = peak(frame, by_label_[field_.floor.color], 0.5) / kBrightestFloor;
  return std::max({objects, lines, floor});
}

std::vector<double> Meter::strips(const ImageView& frame) const {
  constexpr std::size_t kPerStrip = 100;
  if (by_label_.empty()) return {};
  const Pixels& floor = by_label_[field_.floor.color];
  std::vector<double> levels(floor.size() / kPerStrip, 1);
  for (std::size_t i = 0; i < levels.size() * kPerStrip; ++i) {
    const Rgb color = rgb_at(frame, floor[i].x, floor[i].y);
    levels[i / kPerStrip] += color.r + color.g + color.b;
  }
  for (double& level : levels) level = std::log(level);
  return levels;
}

std::optional<double> Meter::cast(const ImageView& frame) const {
  const Pixels* const lines = white_lines();
  if (lines == nullptr) return std::nullopt;
  // The dimmer pixels of a line are partly floor.
  const double least = peak(frame, *lines, 0.7);
  std::vector<double> casts;
  for (const auto [x, y] : *lines) {
    const Rgb color = rgb_at(frame, x, y);
    if (std::max({color.r, color.g, color.b}) < least) continue;
    casts.push_back(std::log((color.r + 1.0) / (color.b + 1.0)));
  }
  return median(std::move(casts));
}

}  // namespace ocellus
