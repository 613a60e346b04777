#pragma once

#include <span>
#include <vector>

#include "ocellus/color/light.hpp"
#include "ocellus/vision/view.hpp"

namespace ocellus {

/// Fixed places in the frame at which the light is measured. They come in parts, each spread evenly
/// over all that is not hidden, so that a frame need only be read at one.
class LightProbes {
 public:
  static constexpr std::size_t kParts = 4;

  /// `hidden` may be empty.
  LightProbes(Size frame, const Mask& hidden, View view);

  [[nodiscard]] std::size_t size() const { return places_.size(); }
  [[nodiscard]] std::size_t part_size() const { return size() / kParts; }

  /// Fills `colors`, from the probe `first` on.
  void read(const ImageView& frame, std::span<Rgb> colors, std::size_t first = 0) const;

  /// How likely a probe is to show floor, before anything is known of the colours.
  [[nodiscard]] float floor_odds(std::size_t probe) const { return places_[probe].odds; }

 private:
  struct Place {
    int x;
    int y;
    float odds;
  };
  std::vector<Place> places_;
};

}  // namespace ocellus
