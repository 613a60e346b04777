#include "outlook.hpp"

namespace ocellus {
namespace {

constexpr double kLever = 0.03;  // A radian of heading matters as much as this much position.
constexpr int kFirstHeading = 2 * kHorizonCount;

/// Errors grow with the horizon, and the far ones must not drown the near ones.
double weight_of(int horizon) { return 0.25 / (0.05 + kHorizons[horizon]); }

}  // namespace

void Outlook::set_targets(int horizon, const Pose& seen, Corrections& targets) const {
  const Vec2 miss = weight_of(horizon) * (seen.position - physics[horizon].position);
  targets[2 * horizon] = static_cast<float>(dot(axis, miss));
  targets[2 * horizon + 1] = static_cast<float>(cross(axis, miss));
  targets[kFirstHeading + horizon] =
      static_cast<float>(weight_of(horizon) * kLever * (seen.heading - physics[horizon].heading));
}

Pose Outlook::correction(int horizon, const Corrections& outputs) const {
  return {turned({outputs[2 * horizon], outputs[2 * horizon + 1]}, axis) / weight_of(horizon),
          outputs[kFirstHeading + horizon] / (weight_of(horizon) * kLever)};
}

void Viewpoint::put(const float* point, float* seen) const {
  seen[0] = static_cast<float>(dot(along_, {point[0], point[1]}));
  seen[1] = hand_ * static_cast<float>(cross(along_, {point[0], point[1]}));
}

Outlook::Features Viewpoint::inputs(const Outlook& outlook) const {
  Outlook::Features seen{};
  for (int i = 0; i < outlook.count; i += 3) {
    put(&outlook.features[i], &seen[i]);
    seen[i + 2] = hand_ * outlook.features[i + 2];
  }
  seen[outlook.count] = hand_;
  return seen;
}

Corrections Viewpoint::into(const Corrections& targets) const {
  Corrections seen{};
  for (int i = 0; i < kHorizonCount; ++i) {
    put(&targets[2 * i], &seen[2 * i]);
    seen[kFirstHeading + i] = hand_ * targets[kFirstHeading + i];
  }
  return seen;
}

void Viewpoint::add_back(const float* outputs, double share, Corrections& sums) const {
  for (int i = 0; i < kHorizonCount; ++i) {
    const Vec2 point = share * turned({outputs[2 * i], hand_ * outputs[2 * i + 1]}, along_);
    sums[2 * i] += static_cast<float>(point.x);
    sums[2 * i + 1] += static_cast<float>(point.y);
    sums[kFirstHeading + i] += static_cast<float>(share * hand_ * outputs[kFirstHeading + i]);
  }
}

Corrections mean_correction(std::span<const Network> networks, const Outlook& outlook,
                            Units& units) {
  const auto count = static_cast<int>(networks.size());
  Corrections mean{};
  for (int i = count - 1; i >= 0; --i) {
    for (const bool mirrored : {true, false}) {
      const Viewpoint view(outlook, i, mirrored);
      networks[i].run(view.inputs(outlook), units);
      view.add_back(units.data(), 0.5 / count, mean);
    }
  }
  return mean;
}

}  // namespace ocellus
