#pragma once

#include <array>
#include <span>

#include "ocellus/core/geometry.hpp"
#include "ocellus/drive/network.hpp"

namespace ocellus {

/// The times ahead for which networks correct the physics.
inline constexpr std::array kHorizons{0.05, 0.1, 0.2, 0.3, 0.4};
inline constexpr int kHorizonCount = kHorizons.size();

/// x and y for each horizon, and then the headings, all scaled by how much they matter.
inline constexpr int kCorrections = 3 * kHorizonCount;
using Corrections = std::array<float, kCorrections>;

/// With fewer seconds of poses than this there is only physics.
inline constexpr double kLeastAge = 0.15;

/// What is known at one pose. Saved networks depend on every detail of it, so a change to the
/// features needs a new format of profile.
struct Outlook {
  /// Triples of x, y and turn. The first few are the gap between the robot and its physics.
  using Features = std::array<float, 88>;

  double time = 0;
  Vec2 axis;          ///< The unit vector along which the features' and the corrections' x lies.
  Vec2 travel{1, 0};  ///< The direction of travel, from that axis.
  std::array<Pose, kHorizonCount> physics;
  Features features{};
  int count = 0;

  /// Sets what the corrections should have been at one horizon.
  void set_targets(int horizon, const Pose& seen, Corrections& targets) const;
  [[nodiscard]] Pose correction(int horizon, const Corrections& outputs) const;
};

[[nodiscard]] int feature_count(bool poses_alone);

/// An outlook as one network sees it. A robot is nearly symmetric, so each network also learns
/// from, and is asked about, the mirror image. A last input says which it is, for what is not
/// symmetric.
class Viewpoint {
 public:
  Viewpoint(const Outlook& outlook, int network, bool mirrored)
      : along_(network % 2 == 0 ? Vec2{1, 0} : outlook.travel), hand_(mirrored ? -1 : 1) {}

  [[nodiscard]] Outlook::Features inputs(const Outlook& outlook) const;
  [[nodiscard]] Corrections into(const Corrections& targets) const;
  void add_back(const float* outputs, double share, Corrections& sums) const;

 private:
  void put(const float* point, float* seen) const;

  Vec2 along_;
  float hand_;
};

using Units = std::array<float, 3 * Network::kMostUnits>;

/// It leaves the first network's units, for the plain view, in `units`.
[[nodiscard]] Corrections mean_correction(std::span<const Network> networks, const Outlook& outlook,
                                          Units& units);

}  // namespace ocellus
