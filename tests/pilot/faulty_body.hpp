#pragma once

#include "ocellus/sim/simulator.hpp"

namespace ocellus {

/// A simulated robot on an open floor, whose camera and motors a test may break.
class FaultyBody final : public Body {
 public:
  FaultyBody(sim::Wheels wheels, std::uint64_t seed)
      : physique(sim::draw_physique(wheels, 0.09, seed)),
        simulator(sim::open_floor(physique, seed)) {}

  [[nodiscard]] const Chassis& chassis() const override { return physique.chassis; }

  Result<Senses> sense(double now) override {
    return simulator.body().sense(now).map([&](Senses senses) {
      if (is_blind) senses.poses = {};
      return senses;
    });
  }

  Result<> drive(const Twist& command, double now) override {
    last_command = command;
    return simulator.body().drive(twist_of(travel * velocity_of(command), turn * command.spin),
                                  now);
  }

  double tick() { return ++cycles / sim::kFrameRate; }
  [[nodiscard]] Pose pose() const { return simulator.moment().robot; }

  void place(const Pose& robot, const std::vector<Pose>& others = {}) {
    simulator.set_moment({.robot = robot, .others = others});
  }

  sim::Physique physique;
  sim::Simulator simulator;
  int cycles = 0;
  Twist last_command{};
  bool is_blind = false;
  double travel = 1;  ///< What the motors make of a command.
  double turn = 1;
};

[[nodiscard]] inline bool is_stop(const Twist& command) {
  return command.forward == 0 && command.left == 0 && command.spin == 0;
}

[[nodiscard]] inline bool is_inside(const Zone& zone, Vec2 point, double slack = 0) {
  return point.x > zone.low.x - slack && point.x < zone.high.x + slack &&
         point.y > zone.low.y - slack && point.y < zone.high.y + slack;
}

}  // namespace ocellus
