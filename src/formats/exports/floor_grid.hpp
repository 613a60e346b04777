#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "ocellus/formats/color_export.hpp"

namespace ocellus::exports {

/// A camera's mapping from pixels to the floor, small enough for a microcontroller. A node is a
/// point in homogeneous coordinates, which interpolate well even through the horizon.
struct FloorGrid {
  using Node = std::array<std::int16_t, 3>;
  static constexpr std::int16_t kNoRay = INT16_MIN;  ///< As a node's last number.
  static constexpr int kLeastDip = 500;  ///< A last number below this is too near to the horizon.

  /// The finest grid that fits into `bytes`, or else the coarsest of all.
  FloorGrid(const Camera& camera, std::size_t bytes);

  [[nodiscard]] std::size_t bytes() const { return nodes.values().size_bytes(); }

  /// What the exported code computes.
  [[nodiscard]] std::optional<Vec2> floor_point(Vec2 pixel) const;

  int step = 4;      ///< Pixels between nodes.
  double scale = 0;  ///< Metres, for the ratio of a node's numbers.
  Plane<Node> nodes;
};

[[nodiscard]] inline Problem no_floor_map() {
  return {"no_floor_map",
          "the profile does not know where the camera is, so the file has no floor map; calibrate "
          "on frames that show the field's lines"};
}

/// Over the pixels that are not hidden and show the floor within the range that was checked.
[[nodiscard]] std::optional<MapError> error_of(const FloorGrid& grid, const CameraSetup& setup);

}  // namespace ocellus::exports
