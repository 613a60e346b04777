#pragma once

#include "ocellus/color/blobs.hpp"
#include "ocellus/vision/edge_fit.hpp"

namespace ocellus {

/// Blur blends two colours into a third along their border: blue beside white is light blue, and no
/// table can know better. So pixels of `classes` that are in no square of three by three of their
/// own kind go to the nearest class that has one, if that is within two pixels.
[[nodiscard]] LabelImage without_slivers(const LabelImage& labels, ColorSet classes);

}  // namespace ocellus
