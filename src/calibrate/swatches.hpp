#pragma once

#include <vector>

#include "survey.hpp"

namespace ocellus {

/// The colours in the frames, in balanced light and set against the ground: the floor, the lines,
/// the walls and the blur between them.
class Swatches {
 public:
  explicit Swatches(const Survey& survey);

  [[nodiscard]] const Balance& balance() const { return balance_; }
  [[nodiscard]] std::size_t size() const { return shades_.size(); }
  [[nodiscard]] Shade shade(std::size_t swatch) const { return shades_[swatch]; }

  /// The contrast with the nearest colour of the ground.
  [[nodiscard]] float from_ground(Shade shade) const;
  [[nodiscard]] float from_ground(std::size_t swatch) const { return from_ground_[swatch]; }

  /// Whether the swatch may be of this paint, and is about as near to it as to the ground.
  [[nodiscard]] bool has_paint(std::size_t swatch, const Paint& paint) const;

 private:
  Balance balance_;
  std::vector<Shade> ground_;  // The floor first.
  std::vector<Shade> shades_;
  std::vector<float> from_ground_;
};

}  // namespace ocellus
