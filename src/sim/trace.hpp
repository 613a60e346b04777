#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "stage.hpp"
#include "tiles.hpp"

namespace ocellus::sim {

// A solid's surface has its index on the stage, and these are the others.
inline constexpr int kCarpetSurface = -1;
inline constexpr int kHallSurface = -2;
inline constexpr int kRimSurface = -3;

/// What the rays of a bundle meet.
struct Samples {
  Columns<Bundle::kMost> light;
  std::array<std::int32_t, Bundle::kMost> surface;
  std::array<std::int32_t, Bundle::kMost> label;
};

/// Lists the indices of the solids that a beam may meet.
void find_solids(const Stage& stage, const Beam& beam, std::vector<std::int32_t>& solids);

/// Follows rays of a beam, given that beam's solids and the angle that one pixel covers.
void trace(const Stage& stage, const Bundle& bundle, std::span<const std::int32_t> solids,
           float pixel_angle, Samples& samples);

}  // namespace ocellus::sim
