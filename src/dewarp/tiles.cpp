#include "tiles.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus::dewarp {
namespace {

constexpr int kTallBand = 256;

/// Calls `visit(index, across, down)` with the taps of each of a tile's pixels that has a source.
template <class Visit>
void for_each_tap(const PixelMap& map, Size frame, int left, int top, const Visit& visit) {
  for (int i = 0; i < kTilePixels; ++i) {
    const int x = left + i % kSide;
    const int y = top + i / kSide;
    if (!map.size().contains(x, y) || is_black(map(x, y))) continue;
    visit(i, tap_at(map(x, y).x, frame.width), tap_at(map(x, y).y, frame.height));
  }
}

Patch patch_of(const PixelMap& map, Size frame, int left, int top) {
  Box box{frame.width, frame.height, -1, -1};
  for_each_tap(map, frame, left, top, [&](int, Tap across, Tap down) {
    box = {std::min(box.left, across.first), std::min(box.top, down.first),
           std::max(box.right, across.first + 1), std::max(box.bottom, down.first + 1)};
  });
  if (box.width() <= 0) return {};

  const int span = std::max(box.width(), box.height());
  const int shorter_side = std::min(frame.width, frame.height);
  if (span > Taps::kReach || shorter_side < 2) return {.kind = Patch::Kind::kUntiled};
  const bool is_window = span <= kWindowSide && shorter_side >= kWindowSide;
  if (is_window) {
    box.left = std::min(box.left, frame.width - kWindowSide);
    box.top = std::min(box.top, frame.height - kWindowSide);
  }
  const auto narrow = [](int value) { return static_cast<std::uint16_t>(value); };
  return {narrow(box.left), narrow(box.top), narrow(box.width()), narrow(box.height()),
          is_window ? Patch::Kind::kWindow : Patch::Kind::kScattered};
}

Taps taps_of(const PixelMap& map, Size frame, int left, int top, const Patch& patch) {
  Taps taps;
  taps.xy.fill(Taps::kBlack);
  for_each_tap(map, frame, left, top, [&](std::size_t i, Tap across, Tap down) {
    taps.xy[2 * i] = (across.first - patch.left) << Taps::kWeightBits | across.weight;
    taps.xy[2 * i + 1] = (down.first - patch.top) << Taps::kWeightBits | down.weight;
  });
  return taps;
}

/// Whether the picture's rows run steeply through the frame, as a panorama's do. Then strips that
/// are one below the other share more of the frame's cache lines than strips side by side.
bool cuts_across_rows(const PixelMap& map) {
  double across = 0;
  double along = 0;
  for (int y = 0; y < map.height(); y += kSide) {
    for (int x = 1; x < map.width(); ++x) {
      if (is_black(map(x - 1, y)) || is_black(map(x, y))) continue;
      across += std::abs(map(x, y).y - map(x - 1, y).y);
      along += std::abs(map(x, y).x - map(x - 1, y).x);
    }
  }
  return across > 0.6 * along;
}

}  // namespace

Tap tap_at(float place, int length) {
  const int steps = static_cast<int>(place * kSteps);
  const int first = std::max(0, std::min(steps / kSteps, length - 2));
  return {first, steps - first * kSteps};
}

SourcePoint settled(SourcePoint point, Size frame) {
  const auto settle = [](float place, int length) {
    const auto last = static_cast<float>(length - 1);
    if (std::isnan(place) || place < -0.5F || place > last + 0.5F) return -1.0F;
    return std::rint(std::clamp(place, 0.0F, last) * kSteps) / kSteps;
  };
  const SourcePoint moved{settle(point.x, frame.width), settle(point.y, frame.height)};
  return moved.x < 0 || moved.y < 0 ? SourcePoint{} : moved;
}

Tiling::Tiling(const PixelMap& map, Size frame) {
  const int band_height = cuts_across_rows(map) ? kTallBand : kSide;
  for (int band = 0; band < map.height(); band += band_height) {
    for (int left = 0; left < map.width(); left += Strip::kWidth) {
      for (int top = band; top < std::min(map.height(), band + band_height); top += kSide) {
        Strip& strip =
            strips.emplace_back(Strip{.left = left, .top = top, .first_taps = taps.size()});
        for (int x = left; Patch & patch : strip.patches) {
          patch = patch_of(map, frame, x, top);
          if (patch.width > 0) taps.push_back(taps_of(map, frame, x, top, patch));
          x += kSide;
        }
      }
    }
  }
}

}  // namespace ocellus::dewarp
