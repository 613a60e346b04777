#pragma once

#include <string>
#include <vector>

#include "canvas.hpp"

namespace ocellus {

/// A rectangle in an image.
struct Area {
  Vec2 low;
  Vec2 high;
};

/// Writes on a picture, keeping each tag within it and off whatever is there already.
class Tagger {
 public:
  using Text = std::vector<std::string>;

  /// `unit` is the size of a pixel in a frame of the usual size.
  Tagger(RgbImage& image, double unit) : image_(image), height_(9.5 * unit), gap_(5 * unit) {}

  void keep_clear(const Area& area) { taken_.push_back(area); }

  // Each writes one or more lines of text on a plate of `color`.
  void tag_at(Vec2 top_left, const Text& text, Rgb color);
  void tag_beside(const Area& object, const Text& text, Rgb color);
  void tag_beyond(Vec2 tail, Vec2 tip, const Text& text, Rgb color);

 private:
  [[nodiscard]] Vec2 extent_of(const Text& text) const;
  [[nodiscard]] Area within_image(Vec2 top_left, Vec2 extent) const;

  RgbImage& image_;
  double height_;  // Of a letter.
  double gap_;
  std::vector<Area> taken_;
};

}  // namespace ocellus
