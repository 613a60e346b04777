#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "ocellus/color/palette.hpp"
#include "ocellus/core/executor.hpp"
#include "ocellus/vision/overhead_setup.hpp"
#include "ocellus/vision/view.hpp"

namespace ocellus {

/// A user's correction: this pixel is of this class, or of none for `kUnknown`.
struct Hint {
  int frame = 0;  ///< Counted from 0, in the order that the frames are added.
  int x = 0;
  int y = 0;
  Label label = kUnknown;
};

/// What may be told of an overhead camera. `OverheadSetup` explains the first four. What is left
/// out, the corners apart, stays as the earlier profile has it.
struct OverheadOptions {
  std::optional<int> id;
  std::optional<FieldPart> part;
  std::optional<Forward> x_towards;
  std::optional<Vec2> field_size;
  std::array<std::optional<double>, 2> robot_heights;  ///< Of the blue team and the yellow.
  /// The pixels of the corners of the camera's part of the field, in any order.
  std::optional<std::array<Vec2, 4>> corners;

  friend bool operator==(const OverheadOptions&, const OverheadOptions&) = default;
};

struct CalibrationOptions {
  /// Recognised from the frames when left out.
  std::optional<View> view;
  ColorMethod color_method = ColorMethod::kAuto;
  std::vector<Hint> hints;
  std::uint64_t seed = 0;
  Executor* executor = &serial_executor();

  bool colors_only = false;  ///< No geometry is learned, and none is expected.

  // What is left out of these stays as the earlier profile has it.
  std::optional<double> height;  ///< Of the camera or the mirror above the floor, in metres.
  std::optional<Forward> forward;
  std::optional<bool> flipped;
  OverheadOptions overhead;
};

}  // namespace ocellus
