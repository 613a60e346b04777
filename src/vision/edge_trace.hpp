#pragma once

#include <optional>

#include "ocellus/vision/edge_fit.hpp"

namespace ocellus {

/// Where the edge between two surfaces should show.
struct ExpectedEdge {
  Vec2 pixel;
  Vec2 outward;            ///< Of length 1.
  double reach = 0;        ///< How many pixels it may be off.
  Label inner = kUnknown;  ///< `kUnknown` stands for anything but the other.
  Label outer = kUnknown;
};

/// Pixels from one step of a trace to the next: 1 but in large frames, whose edges are softer.
[[nodiscard]] int trace_step(Size frame);

/// Whether there is room around a pixel to tell an edge.
[[nodiscard]] bool can_trace(const LabelledFrame& frame, const ExpectedEdge& edge);

/// Whether the inner colour shows on both sides of the place.
[[nodiscard]] bool runs_on(const LabelledFrame& frame, const ExpectedEdge& edge);

/// The nearest such edge, to a fraction of a pixel.
[[nodiscard]] std::optional<Vec2> trace_edge(const LabelledFrame& frame, const ExpectedEdge& edge);

}  // namespace ocellus
