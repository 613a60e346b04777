#pragma once

#include <span>
#include <vector>

#include "ocellus/vision/target.hpp"
#include "swatches.hpp"

namespace ocellus {

struct Glimpse {
  int frame = 0;
  Box box;
  double area = 0;
  double quality = 0;
  Rgb color;
};

/// The case for one paint being one class's.
struct Case {
  Label color;
  Target::Shape shape;
  Paint paint;
  std::vector<Glimpse> sightings;
  Rgb typical;       ///< The colour of the clearest ones.
  double score = 0;  ///< About 1 for a single perfect sighting.
};

/// Segments every frame by each paint, and checks the blobs as each target. Returns every case
/// that has some support.
[[nodiscard]] std::vector<Case> try_paints(const Survey& survey, const Swatches& swatches,
                                           std::span<const Paint> paints,
                                           std::span<const Target> targets);

}  // namespace ocellus
