#pragma once

#include <bitset>
#include <vector>

#include "ocellus/core/function_ref.hpp"
#include "ocellus/core/image.hpp"
#include "ocellus/vision/pose_fit.hpp"
#include "ocellus/vision/scenery.hpp"

namespace ocellus {

/// A set of classes, by label.
using ColorSet = std::bitset<kMaxColors + 1>;

[[nodiscard]] inline ColorSet colors_of(const Palette& palette) {
  ColorSet colors;
  for (const LearnedColor& color : palette.colors) colors.set(color.label);
  return colors;
}

/// A frame, and what the colour table makes of it.
struct LabelledFrame {
  const ImageView& image;
  const Mask& hidden;  ///< Of the frame's size.
  ColorSet known;      ///< The classes that the table has.
  FunctionRef<Label(int x, int y)> label_at;
};

/// A set of objects, by `Face::object`. On a field with very many, some share a bit.
using Witnesses = std::bitset<64>;

struct EdgeFit : PoseFit {
  Lean lean;
  int probes = 0;       ///< Places where an edge should show. `support` is the share where it does.
  Witnesses witnesses;  ///< The objects whose outlines fit.
  int missing = 0;      ///< Landmarks that should show plainly, and do not.
};

/// Moves a pose until the edges of landmarks, walls and the floor lie where a frame shows them.
/// The table says which edge is which, and the frame's own levels place it within a pixel. An edge
/// needs a known colour on one side only, so it works with a table that is half learned.
class EdgeFitter {
 public:
  /// The scenery must outlive the fitter. `error_px` is how far an edge may be from its place.
  EdgeFitter(Scenery& scenery, double error_px);

  /// Starts at `prior`, and looks as far as that is in doubt. The scenery is left at the result.
  [[nodiscard]] EdgeFit fit(const LabelledFrame& frame, const PoseBelief& prior, Lean lean);

 private:
  /// One place on one edge.
  struct Probe {
    int face = 0;
    Vec2 place;
    double height = 0;
    bool upright = false;
    Vec2 px_per_radian;  // Across the edge and along it.
    std::optional<Ray> found;
  };
  struct Residual;
  struct Round;

  void probe_landmark(int index, const Round& round);
  void probe_floor_edge(const Round& round);
  void probe(Probe at, Vec3 outward, const Round& round);
  [[nodiscard]] std::optional<Residual> residual(const Probe& at, const Ray& ray,
                                                 const EdgeFit& fit) const;
  void adjust(EdgeFit& fit, const PoseBelief& prior, Lean usual, double first_scale) const;
  void judge(EdgeFit& fit, ColorSet known) const;

  Scenery* scenery_;
  double error_px_;
  std::vector<Probe> probes_;
};

}  // namespace ocellus
