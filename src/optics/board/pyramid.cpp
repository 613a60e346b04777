#include "pyramid.hpp"

#include "ocellus/core/pixel_rows.hpp"

namespace ocellus::board {
namespace {

/// A smaller level could not show a board.
constexpr int kSmallestSide = 24;

std::uint8_t brightness(Rgb pixel) { return (77 * pixel.r + 150 * pixel.g + 29 * pixel.b) >> 8; }
std::uint8_t brightness(Yuv pixel) { return pixel.y; }

Gray halved(const Gray& image) {
  Gray half({image.width() / 2, image.height() / 2});
  for (int y = 0; y < half.height(); ++y) {
    const std::uint8_t* const above = image.row(2 * y);
    const std::uint8_t* const below = image.row(2 * y + 1);
    std::uint8_t* const out = half.row(y);
    for (int x = 0, width = half.width(); x < width; ++x) {
      out[x] = (above[2 * x] + above[2 * x + 1] + below[2 * x] + below[2 * x + 1] + 2) / 4;
    }
  }
  return half;
}

}  // namespace

Gray to_gray(const ImageView& image) {
  Gray gray(image.size);
  rows::visit(image.format, [&]<class Row>(std::type_identity<Row>) {
    for (int y = 0; y < gray.height(); ++y) {
      const Row row(image, y);
      std::uint8_t* const out = gray.row(y);
      for (int x = 0, width = gray.width(); x < width; ++x) out[x] = brightness(row[x]);
    }
  });
  return gray;
}

Pyramid pyramid_of(Gray frame) {
  Pyramid levels;
  levels.push_back(std::move(frame));
  while (std::min(levels.back().width(), levels.back().height()) >= 2 * kSmallestSide) {
    levels.push_back(halved(levels.back()));
  }
  return levels;
}

}  // namespace ocellus::board
