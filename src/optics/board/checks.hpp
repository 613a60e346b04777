#pragma once

#include "album.hpp"
#include "bundle.hpp"

// What can be wrong with a set of views, in words for the user.

namespace ocellus::board {

/// Refuses too few views, and says what became of the others.
[[nodiscard]] Result<> check_count(const Album& album, std::size_t views);

/// Refuses a board that is larger than the user said.
[[nodiscard]] Result<> check_board(const Album& album, std::span<const Shot> shots,
                                   BoardSize given);

/// The size that the shots show, if it is smaller than was given, with a note about it.
[[nodiscard]] BoardSize true_size(std::span<const Shot> shots, BoardSize given,
                                  std::vector<Problem>& problems);

/// Refuses a lens that does not fit, or that the views leave open. Adds lesser doubts to `result`.
[[nodiscard]] Result<> check_fit(const Bundle& bundle, BoardCalibration& result);

}  // namespace ocellus::board
