#pragma once

#include <optional>
#include <span>
#include <vector>

#include "families.hpp"
#include "grid.hpp"
#include "ocellus/core/least_squares.hpp"

namespace ocellus::board {

/// Where a board is in the optical frame, in squares.
struct BoardPose {
  Mat3 axes;
  Vec3 origin;

  [[nodiscard]] Vec3 operator()(Vec2 place) const {
    return origin + place.x * axes.x + place.y * axes.y;
  }
};

/// One view's part in a fit.
struct Shot {
  int view = 0;
  Grid corners;
  BoardPose pose;
};

struct Bundle {
  Lens lens;
  std::vector<Shot> shots;
};

/// The error of a corner that the model does not show at all.
inline constexpr double kLostPx = 1e4;

/// The pixels between each corner and where the model shows it.
[[nodiscard]] std::vector<double> errors_of(const Optics& optics, std::span<const Shot> shots);
[[nodiscard]] inline std::vector<double> errors_of(const Optics& optics, const Shot& shot) {
  return errors_of(optics, {&shot, 1});
}

[[nodiscard]] double median_of(std::vector<double> values);
[[nodiscard]] double rms_of(std::span<const double> values);

/// The median over all corners.
[[nodiscard]] double usual_error_of(const Bundle& bundle);

/// A loss that gives up on errors far beyond those that are usual in a bundle.
[[nodiscard]] RobustLoss loss_for(const Bundle& bundle);

enum class Free { kLens, kPoses, kBoth };

/// Lowers the sum of the corners' losses, and returns it.
double adjust(Bundle& bundle, Free free, RobustLoss loss, const MinimiseOptions& options = {});

/// How far corners would move, as an RMS, if the lens were wrong by as much as an error of one
/// pixel in each of them allows. Infinite where the lens is not determined at all.
[[nodiscard]] double leeway_of(const Bundle& bundle);

}  // namespace ocellus::board
