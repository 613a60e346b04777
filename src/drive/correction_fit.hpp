#pragma once

#include "ocellus/drive/learn.hpp"

namespace ocellus {

struct CorrectionFit {
  std::optional<LearnedCorrection> learned;  ///< Only if it beats the physics.
  std::vector<HorizonError> horizons;        ///< On the parts left out.
  std::vector<SizeError> sizes;
};

/// Trains the network that corrects `model`'s physics, or with `poses_alone`, constant velocity.
[[nodiscard]] CorrectionFit fit_correction(std::span<const DriveLog> logs, const DriveModel& model,
                                           bool poses_alone, const DriveOptions& options);

/// What constant velocity expects, from the last two frames at 30 a second.
template <class Track>
[[nodiscard]] Vec2 carried_on(const Track& position_at, double time, double ahead) {
  constexpr double kRecent = 0.067;
  const Vec2 now = position_at(time);
  return now + (ahead / kRecent) * (now - position_at(time - kRecent));
}

}  // namespace ocellus
