#pragma once

#include <optional>
#include <vector>

#include "ocellus/drive/network.hpp"
#include "ocellus/drive/response.hpp"
#include "ocellus/embedded/slip_map.hpp"

namespace ocellus {

using SlipMap = embedded::SlipMap<double>;

/// Networks whose mean corrects the physics' prediction, and what they have seen.
struct LearnedCorrection {
  static constexpr int kMostNetworks = 8;

  /// The first works in the robot frame, the second along the direction of travel, and so in turn.
  std::vector<Network> networks;
  std::vector<float> least;  ///< Of each input. Beyond these, physics takes over.
  std::vector<float> most;

  friend bool operator==(const LearnedCorrection&, const LearnedCorrection&) = default;
};

/// What a robot has learned of driving. The default is a flawless robot with no delay.
struct DriveModel {
  /// What `response` and `own` start from. With none, only `others` was learned.
  DriveInput input = DriveInput::kCommands;
  Response response;
  double delay_sigma = 0;  ///< The standard error of `response.delay`, which is the latency.
  SlipMap slip = SlipMap::identity();
  std::optional<LearnedCorrection> own;     ///< For our robot: from poses and inputs.
  std::optional<LearnedCorrection> others;  ///< For any robot: from poses alone.
  /// The weights of the robot's own small network, which split training makes. May be empty.
  std::vector<float> on_board;

  friend bool operator==(const DriveModel& a, const DriveModel& b);
};

}  // namespace ocellus
