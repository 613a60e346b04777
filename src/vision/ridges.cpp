#include "ocellus/vision/ridges.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus {
namespace {

std::array<float, 3> step_to(Rgb to, Rgb from) {
  return {static_cast<float>(to.r - from.r), static_cast<float>(to.g - from.g),
          static_cast<float>(to.b - from.b)};
}

int level(Rgb color) { return std::max({color.r, color.g, color.b}); }

float length(const std::array<float, 3>& v) {
  return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

}  // namespace

RidgeTest::RidgeTest(Rgb floor, Rgb line, float least_contrast, Size frame)
    : towards_line_(step_to(line, floor)),
      floor_level_(std::max<float>(level(floor), 1)),
      least_contrast_(least_contrast),
      noise_(least_contrast) {
  const float span = std::max(length(towards_line_), 1.0F);
  for (float& channel : towards_line_) channel /= span;
  const int widest = std::max(6, std::max(frame.width, frame.height) / 14);
  for (int half_width = 3; half_width <= widest; half_width *= 2) {
    half_widths_.push_back(half_width);
  }
}

RidgeTest RidgeTest::for_frame(Rgb floor_color, Rgb line_color, const RgbImage& image,
                               const LabelImage& labels, Label floor) {
  constexpr int kStride = 7;
  constexpr int kApart = 3;
  constexpr float kLeast = 8;
  RidgeTest test(floor_color, line_color, 0, image.size());
  std::vector<float> grain{0};
  for (int y = 0; y < image.height(); y += kStride) {
    for (int x = kApart; x < image.width(); x += kStride) {
      if (labels(x, y) == floor) {
        grain.push_back(std::abs(test.lineness(image(x, y)) - test.lineness(image(x - kApart, y))));
      }
    }
  }
  const auto median = grain.begin() + std::ssize(grain) / 2;
  std::ranges::nth_element(grain, median);
  test.noise_ = std::max(kLeast, 3.6F * *median);
  test.least_contrast_ = std::max(test.noise_, 0.25F * length(step_to(line_color, floor_color)));
  return test;
}

// A ball or a cable is brighter than the floor too, but in another direction.
bool RidgeTest::leans_towards_line(Rgb centre, Rgb one_side, Rgb other_side) const {
  constexpr float kLeastCosine = 0.86F;
  const Rgb beside{static_cast<std::uint8_t>((one_side.r + other_side.r) / 2),
                   static_cast<std::uint8_t>((one_side.g + other_side.g) / 2),
                   static_cast<std::uint8_t>((one_side.b + other_side.b) / 2)};
  return lineness(centre) - lineness(beside) >= kLeastCosine * length(step_to(centre, beside));
}

float RidgeTest::contrast(const RgbImage& image, const LabelImage& labels, Label floor, int x,
                          int y) const {
  constexpr std::array<std::array<int, 2>, 4> kAcross{{{1, 0}, {0, 1}, {1, 1}, {1, -1}}};
  const Size size = image.size();
  if (x < 2 || y < 2 || x >= size.width - 2 || y >= size.height - 2) return 0;
  const float centre = lineness(image(x, y));
  float best = 0;
  for (const int half_width : half_widths_) {
    // Blur explains a faint line only if it is thin. A wide faint patch is glare.
    const float needed = least_contrast_ * (0.9F + 1.5F * half_width / half_widths_.back());
    for (const auto [dx, dy] : kAcross) {
      const int reach = dx * dy == 0 ? half_width : half_width * 3 / 4;
      const int x1 = x + dx * reach;
      const int y1 = y + dy * reach;
      const int x2 = x - dx * reach;
      const int y2 = y - dy * reach;
      if (!size.contains(x1, y1) || !size.contains(x2, y2)) continue;
      const float beside = std::max(lineness(image(x1, y1)), lineness(image(x2, y2)));
      if (centre - beside < std::max(needed / 2, best)) continue;
      // A shadow dims the line as much as the floor.
      const float light = std::clamp(level(image(x1, y1)) / floor_level_, 0.5F, 1.0F);
      if (centre - beside < std::max(light * needed, noise_)) continue;
      if (labels(x1, y1) != floor || labels(x2, y2) != floor) continue;
      // Noise and the carpet's pile do not go on along the line.
      const float along =
          std::min(lineness(image(x - dy, y + dx)), lineness(image(x + dy, y - dx)));
      if (along - beside < light * least_contrast_ / 2) continue;
      if (leans_towards_line(image(x, y), image(x1, y1), image(x2, y2))) best = centre - beside;
    }
  }
  return best;
}

}  // namespace ocellus
