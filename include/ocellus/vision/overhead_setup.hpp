#pragma once

#include <optional>

#include "ocellus/core/geometry.hpp"
#include "ocellus/vision/view.hpp"

namespace ocellus {

/// The whole field, a half or a quarter: the sign that each coordinate has there, or 0 for both.
struct FieldPart {
  int x = 0;
  int y = 0;

  friend bool operator==(FieldPart, FieldPart) = default;
};

/// What is told of an overhead camera, since its frames cannot show it.
struct OverheadSetup {
  int id = 0;      ///< Its number in SSL packets.
  FieldPart part;  ///< What it hangs over.
  /// The side of the image that the field's x axis leads to.
  std::optional<Forward> x_towards;
  /// The length and the width between the outer lines, if they were measured.
  std::optional<Vec2> field_size;

  friend bool operator==(const OverheadSetup&, const OverheadSetup&) = default;
};

}  // namespace ocellus
