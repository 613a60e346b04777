#include "ocellus/calibrate/close_ups.hpp"

#include <algorithm>
#include <cstdlib>

namespace ocellus {
namespace {

constexpr int kTileSide = 8;
constexpr int kMostCloseUpPixels = 1'000'000;

// The greatest change of tint near a tile, so that what straddles two tiles keeps both.
int color_range(const RgbImage& image, Box tile) {
  constexpr int kMargin = 2;
  const Rgb first = image(tile.left, tile.top);
  const int right = std::min(tile.right + kMargin, image.width() - 1);
  const int bottom = std::min(tile.bottom + kMargin, image.height() - 1);
  int range = 0;
  for (int y = std::max(tile.top - kMargin, 0); y <= bottom; ++y) {
    for (int x = std::max(tile.left - kMargin, 0); x <= right; ++x) {
      const Rgb color = image(x, y);
      const int green = color.g - first.g;
      range = std::max(range,
                       std::abs(color.r - first.r - green) + std::abs(color.b - first.b - green));
    }
  }
  return range;
}

}  // namespace

CloseUps::CloseUps(const RgbImage& frame, const RgbImage& small, int scale) {
  if (scale == 1) return;
  std::vector<std::pair<int, Box>> ranked;
  for (int y = 0; y < small.height(); y += kTileSide) {
    for (int x = 0; x < small.width(); x += kTileSide) {
      const Box tile{x, y, std::min(x + kTileSide, small.width()) - 1,
                     std::min(y + kTileSide, small.height()) - 1};
      ranked.emplace_back(color_range(small, tile), tile);
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<int, Box>::first);
  const int tile_pixels = kTileSide * kTileSide * scale * scale;
  ranked.resize(std::min<std::size_t>(ranked.size(), kMostCloseUpPixels / tile_pixels));
  pixels_.reserve(ranked.size() * tile_pixels);
  for (const auto& [range, tile] : ranked) {
    tiles_.push_back(tile);
    for (int y = tile.top * scale; y < (tile.bottom + 1) * scale; ++y) {
      std::copy_n(&frame(tile.left * scale, y), tile.width() * scale, std::back_inserter(pixels_));
    }
  }
}

RgbImage CloseUps::restore(const RgbImage& small, int scale) const {
  RgbImage frame({small.width() * scale, small.height() * scale});
  for (int y = 0; y < frame.height(); ++y) {
    for (int x = 0; x < small.width(); ++x) {
      std::fill_n(&frame(x * scale, y), scale, small(x, y / scale));
    }
  }
  const Rgb* next = pixels_.data();
  for (const Box tile : tiles_) {
    const int width = tile.width() * scale;
    for (int y = tile.top * scale; y < (tile.bottom + 1) * scale; ++y, next += width) {
      std::copy_n(next, width, &frame(tile.left * scale, y));
    }
  }
  return frame;
}

}  // namespace ocellus
