#pragma once

#include "ocellus/embedded/standard.hpp"

namespace ocellus {
namespace embedded {

/// Shares of full power, for speeds in metres a second at the rim.
template <class Real>
struct PidGains {
  Real feed_forward;  ///< Of the wanted speed.
  Real proportional;
  Real integral;
  Real derivative;  ///< Of the measured speed alone, so that a new command gives no kick.
};

/// Gains to start from, for a motor that reaches `top_speed` at full power, and two thirds of it
/// within `lag` seconds. They need about ten updates in that time.
template <class Real>
PidGains<Real> pid_gains_for(Real top_speed, Real lag) {
  return {1 / (2 * top_speed), 2 / top_speed, 3 / (top_speed * lag), 0};
}

/// Holds one wheel at a speed.
template <class Real>
class WheelPid {
 public:
  explicit WheelPid(const PidGains<Real>& gains) : gains_(gains) {}

  /// The power, from -1 to 1, `elapsed` seconds after the last call. It is 0 for NaN.
  Real update(Real wanted, Real measured, Real elapsed) {
    const Real error = wanted - measured;
    if (!(fabs(error) + elapsed < Real(1e9) && elapsed >= 0)) {
      reset();
      return 0;
    }
    if (started_ && elapsed > 0) {
      // Encoders count in steps, so the slope is smoothed over a few updates.
      slope_ += ((measured - last_) / elapsed - slope_) / 4;
    }
    last_ = measured;
    started_ = true;
    const Real prompt =
        gains_.feed_forward * wanted + gains_.proportional * error - gains_.derivative * slope_;
    // At full power the sum grows no further, or a wheel that was held would race when freed.
    const Real so_far = prompt + sum_;
    if (fabs(so_far) < 1 || so_far * error < 0) sum_ += gains_.integral * error * elapsed;
    const Real power = prompt + sum_;
    return power > 1 ? 1 : power < -1 ? -1 : power;
  }

  /// For when the motor has been switched off.
  void reset() {
    sum_ = slope_ = 0;
    started_ = false;
  }

 private:
  PidGains<Real> gains_;
  Real sum_ = 0;
  Real slope_ = 0;
  Real last_ = 0;
  bool started_ = false;
};

}  // namespace embedded
}  // namespace ocellus
