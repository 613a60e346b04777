#pragma once

#include <optional>

#include "ocellus/optics/lenses.hpp"

namespace ocellus::cameras {

/// A rational model has more freedom than most lenses need, and its fit often spends that on a zero
/// and a pole that all but cancel. The lens is then described well except on one thin ring, where
/// the model spikes and so would end. This divides out such pairs, if the frame holds any.
[[nodiscard]] std::optional<Pinhole> without_spikes(const Pinhole& lens, Size size);

}  // namespace ocellus::cameras
