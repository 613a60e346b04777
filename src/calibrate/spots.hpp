#pragma once

#include <vector>

#include "ocellus/vision/patch.hpp"
#include "survey.hpp"

namespace ocellus {

/// A compact patch of one paint, seen from above: a marker, a ball or a scrap of clutter. Places
/// and lengths are in the stored frames' pixels.
struct Spot {
  int frame = 0;
  Vec2 centre;
  double radius = 0;     ///< That of a disc of the same area.
  double reach = 0;      ///< From its centre to its farthest point.
  double roundness = 0;  ///< 1 for a disc, less for a square, and 0 for a strip.
  Rgb color;
  std::vector<Rgb> samples;  ///< Single pixels of the full frame.

  /// How well its place among the others fits each role, from 0 to 1.
  double as_team = 0;
  double as_identity = 0;
  double as_ball = 0;
};

/// The spots on the floor of one frame, largest first. `metre` is the length that a metre would
/// have if the whole floor were in view.
[[nodiscard]] std::vector<Spot> find_spots(const Survey& survey, const Sketch& sketch,
                                           double metre);

/// Weighs the roles of one frame's spots, and drops those that have none.
void cast_spots(const Survey& survey, const Sketch& sketch, double metre, std::vector<Spot>& spots);

/// The class of each spot of all frames; `kUnknown` for clutter.
[[nodiscard]] std::vector<Label> name_spots(const Survey& survey, std::span<const Spot> spots);

}  // namespace ocellus
