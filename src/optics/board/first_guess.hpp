#pragma once

#include "bundle.hpp"
#include "ocellus/core/executor.hpp"

namespace ocellus::board {

/// Finds a board's pose afresh from its corners, and keeps the old pose if that is better.
void seat(const Lens& lens, Shot& shot, RobustLoss loss);
void seat_all(Bundle& bundle, RobustLoss loss, Executor& executor);

/// Fits the general model to shots that have no poses yet, knowing nothing of the camera.
[[nodiscard]] Bundle first_fit(Size size, std::vector<Shot> shots, Executor& executor);

}  // namespace ocellus::board
