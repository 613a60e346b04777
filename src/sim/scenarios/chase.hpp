#pragma once

#include <optional>
#include <span>

#include "../chance.hpp"
#include "ocellus/drive/go_to_pose.hpp"
#include "ocellus/robot/vision.hpp"
#include "ocellus/sim/scenario.hpp"
#include "ocellus/sim/simulator.hpp"

namespace ocellus::sim {

/// A setting of the hall's lamps.
struct Dimmer {
  double lux = 1000;
  double mireds = 0;  ///< Towards warm. From 6,500 K to 4,000 K is 96.
};

/// A robot with a mirror or a forward camera that chases a rolling ball at up to 1 m/s. It is
/// steered by the truth, so it keeps moving when it is blind, and any number of `Vision`s can be
/// given the same frames.
class Chase {
 public:
  explicit Chase(const TrialOptions& options);

  /// Calibrates under each setting in turn. Palettes come in the same order.
  [[nodiscard]] Result<Profile> calibrate(std::span<const Dimmer> settings) const;

  /// It holds from the frame `cycles()` on.
  void set_light(const Dimmer& setting) { simulator_.set_world(lit(setting)); }

  /// Goes on for a thirtieth of a second, in which a frame may arrive.
  [[nodiscard]] Result<std::optional<TimedFrame>> cycle();

  /// Films the latest frame as a `Vision` saw it, if the trial is being filmed.
  void film(const TimedFrame& frame, Vision& vision, const Scene& scene,
            const Profile& profile) const;

  [[nodiscard]] int cycles() const { return cycles_; }
  [[nodiscard]] const Shot& shot() const { return simulator_.shot(); }
  [[nodiscard]] Chance& chance() { return chance_; }

 private:
  [[nodiscard]] World lit(const Dimmer& setting) const;
  void roll_ball();

  const TrialOptions& options_;
  Chance chance_;
  Field field_;
  World world_;
  Simulator simulator_;
  GoToPose controller_;
  Vec2 ball_velocity_;
  int kicked_at_ = 0;
  int cycles_ = 0;
};

/// One trial, which fails if `play` does.
[[nodiscard]] Trial run_chase(const TrialOptions& options, Result<> (*play)(Chase&, Trial&));

}  // namespace ocellus::sim
