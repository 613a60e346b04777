#pragma once

#include <vector>

#include "roadmap.hpp"

namespace ocellus::tour {

/// Something to go and look at. Each side of a landmark is one, as the lamps light them unalike.
struct Sight {
  enum class Kind {
    kLandmark,  ///< Worth a look even once its colour is known from elsewhere.
    kAnyOne,    ///< A stretch of wall or line: one of many that would do.
    kHideout,   ///< A spot where a ball might lie.
  };

  Kind kind = Kind::kLandmark;
  Label color = kUnknown;
  int side = -1;  ///< For a landmark, its `side_of`.
  Vec2 place;
  double width = 0;
  double area = 0;
  std::vector<Label> companions;  ///< The other colours of the same object.
  double wanted_cells = 0;        ///< So many make a good look.
  std::vector<double> cells;      ///< How many it would fill from each of the roadmap's places.
};

/// A number for the side of a face that shows from a place.
[[nodiscard]] inline int side_of(int index, const Face& face, Vec2 eye) {
  return 2 * index + (dot(face.normal(), eye - face.from) > 0 ? 0 : 1);
}

/// Pixels from one cell to the next, where a frame is sampled.
[[nodiscard]] int cell_step(Size frame);

/// A new colour is not learned from fewer cells.
inline constexpr int kLeastCells = 12;

/// All that shows well enough from some place.
[[nodiscard]] std::vector<Sight> list_sights(const Field& field, const Camera& camera,
                                             const Mask& hidden, const Roadmap& roadmap);

}  // namespace ocellus::tour
