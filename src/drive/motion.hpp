#pragma once

#include <algorithm>

#include "ocellus/drive/response.hpp"

namespace ocellus {

/// Inputs that come quicker than this are averaged.
inline constexpr double kShortestStep = 0.005;

/// What a first-order lag does in one step.
struct LagStep {
  double kept = 0;  ///< The share of a difference that is left at the end.
  double mean = 1;  ///< The share of the step's change that has happened on average.

  LagStep(double lag, double seconds) {
    if (lag <= 0) return;
    kept = std::exp(-seconds / lag);
    mean = 1 / (1 - kept) - lag / seconds;
  }
};

/// One step of a `Response`'s physics, for fitting and predicting alike. Steps should end where the
/// input changes. Otherwise a robot at the limit of its grip would seem to start early.
class Motion {
 public:
  struct State {
    Twist wheels{};
    Vec2 velocity;  ///< In the field frame.
    double spin = 0;
  };

  Motion(const Response& response, double seconds)
      : response_(&response),
        seconds_(seconds),
        travel_(response.motor_lag, seconds),
        turn_(response.turn_lag, seconds) {}

  [[nodiscard]] double seconds() const { return seconds_; }

  /// How long into the step the heading should be taken, for the move to point the right way.
  [[nodiscard]] double heading_time() const { return (1.5 - travel_.mean) * seconds_; }

  /// `input` is already delayed, and `heading` a unit vector. Returns the move, in the field frame.
  Twist step(State& state, const Twist& input, Vec2 heading) const {
    const Twist behind = state.wheels - input;
    state.wheels = input + twist_of(travel_.kept * velocity_of(behind), turn_.kept * behind.spin);
    const Twist wanted = response_->steady(state.wheels);
    const Vec2 gap = turned(velocity_of(wanted), heading) - state.velocity;
    const double needed = norm(gap) / (response_->grip * seconds_);
    const Vec2 change = gap / std::max(1.0, needed);
    const double mean = travel_.mean + (0.5 - travel_.mean) * std::min(1.0, needed);
    const Twist move = seconds_ * twist_of(state.velocity + mean * change,
                                           state.spin + turn_.mean * (wanted.spin - state.spin));
    state.velocity = state.velocity + change;
    state.spin = wanted.spin;
    return move;
  }

 private:
  const Response* response_;
  double seconds_;
  LagStep travel_;
  LagStep turn_;
};

}  // namespace ocellus
