#pragma once

#include <algorithm>

#include "ocellus/drive/response.hpp"

namespace ocellus {

/// What a first-order lag does in one step.
struct LagStep {
  double kept = 0;       ///< The share of a difference that is left at the end,
  double mean_kept = 0;  ///< and on average.

  LagStep(double lag, double seconds) {
    if (lag <= 0) return;
    kept = std::exp(-seconds / lag);
    mean_kept = (1 - kept) * lag / seconds;
  }
};

/// The physics of a `Response` over steps of one length. Fitting and predicting both use it.
class Motion {
 public:
  struct State {
    Twist wheels{};
    Vec2 velocity;  ///< In the field frame, and like `spin` the mean over the last step.
    double spin = 0;
  };

  Motion(const Response& response, double seconds)
      : response_(response),
        seconds_(seconds),
        travel_(response.motor_lag, seconds),
        turn_(response.turn_lag, seconds) {}

  /// `input` is the mean over the step, already delayed. `heading` is a unit vector, halfway.
  void step(State& state, const Twist& input, Vec2 heading) const {
    const Twist behind = state.wheels - input;
    state.wheels = input + twist_of(travel_.kept * velocity_of(behind), turn_.kept * behind.spin);
    const Twist wanted = response_.steady(
        input + twist_of(travel_.mean_kept * velocity_of(behind), turn_.mean_kept * behind.spin));
    const Vec2 change = turned(velocity_of(wanted), heading) - state.velocity;
    const double most = response_.grip * seconds_;
    state.velocity =
        state.velocity + (dot(change, change) > most * most ? most / norm(change) : 1) * change;
    state.spin = wanted.spin;
  }

 private:
  const Response& response_;
  double seconds_;
  LagStep travel_;
  LagStep turn_;
};

}  // namespace ocellus
