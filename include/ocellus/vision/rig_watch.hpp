#pragma once

#include <array>
#include <optional>
#include <vector>

#include "ocellus/core/image.hpp"
#include "ocellus/core/plane.hpp"

namespace ocellus {

/// How far something that travels with the camera has moved in the image, in pixels.
struct RigShift {
  Vec2 by;
  double outward = 0;
};

/// Notices that a mirror has been knocked, by the two things that should never move in its image:
/// the rim, and the robot's body. It reads a few short spokes across their edges in each frame, and
/// allocates nothing.
class RigWatch {
 public:
  /// The mask says where to look. Where the edges really are is learned from the first second.
  RigWatch(const Mask& hidden, Vec2 centre);

  /// Takes successive frames. Gives the shift of the rim, or else of the body, once it has lasted.
  [[nodiscard]] std::optional<RigShift> update(const ImageView& frame);

 private:
  static constexpr int kSpokes = 24;
  static constexpr int kFirstRounds = 5;

  struct Spoke {
    Vec2 middle;
    Vec2 outward;
    std::optional<double> edge;  // Pixels outward of `middle`, as last read.
    std::array<std::optional<double>, kFirstRounds> first;
    std::optional<double> usual;  // Nothing if the first rounds disagreed.
  };

  struct Ring {
    int side;  // The way from its hidden side to its visible one: outward is 1.
    std::vector<Spoke> spokes;
    std::optional<RigShift> last;
    int rounds_moved = 0;
  };

  [[nodiscard]] std::optional<double> find_edge(const ImageView& frame, const Spoke& spoke,
                                                int side) const;
  void learn(Ring& ring) const;
  [[nodiscard]] std::optional<RigShift> shift_of(const Ring& ring) const;
  [[nodiscard]] bool has_moved(Ring& ring) const;

  double step_;                // Pixels between a spoke's samples.
  std::array<Ring, 2> rings_;  // The rim and the body.
  int frames_ = 0;
};

}  // namespace ocellus
