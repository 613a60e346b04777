#pragma once

#include "ocellus/core/function_ref.hpp"
#include "ocellus/vision/floor_outline.hpp"
#include "ocellus/vision/view.hpp"

namespace ocellus {

/// What the checks on an object may ask about the rest of its frame.
struct Surroundings {
  View view;
  const FloorOutline& outline;
  const Mask& hidden;  ///< Of the frame's size.
  Label floor;
  Label line;  ///< The floor's label again if there are no lines.
  Label wall;  ///< `kUnknown` if there are no walls, or their colour is not known.
  FunctionRef<Label(int x, int y)> label_at;
};

}  // namespace ocellus
