#pragma once

#include <span>
#include <vector>

#include "ocellus/color/light.hpp"
#include "ocellus/vision/view.hpp"

namespace ocellus {

/// Fixed places in the frame at which the light is measured. Any number of the first are
/// spread evenly over all that is not hidden.
class LightProbes {
 public:
  /// All the probes, against the few.
  static constexpr std::size_t kMore = 4;

  /// `hidden` may be empty.
  LightProbes(Size frame, const Mask& hidden, View view);

  [[nodiscard]] std::size_t size() const { return places_.size(); }

  /// How many can be afforded in every frame.
  [[nodiscard]] std::size_t few() const { return size() / kMore; }

  /// Fills `colors` from successive probes.
  void read(const ImageView& frame, std::span<Rgb> colors, std::size_t first = 0) const;

  /// How likely a probe is to show floor, before anything is known of the colours.
  [[nodiscard]] float floor_odds(std::size_t probe) const { return places_[probe].odds; }

 private:
  struct Place {
    int run;  // Along its row.
    int y;
    float odds;
  };
  std::vector<Place> places_;
};

}  // namespace ocellus
