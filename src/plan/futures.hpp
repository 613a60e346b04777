#pragma once

#include <array>
#include <vector>

#include "ocellus/plan/traffic.hpp"

namespace ocellus {

/// Where other robots may be over the next second or so. Each has several futures: it goes on, or
/// sooner or later it stops and sets off anywhere. A future is a circle that moves and grows.
class Futures {
 public:
  static constexpr int kSteps = 18;
  static constexpr double kStep = 1.0 / 15;

  /// Our robot at the end of a step.
  struct Stage {
    float x;  ///< From the origin.
    float y;
    float still_for;
  };
  using Course = std::array<Stage, kSteps>;

  struct Setting {
    double time;
    Vec2 origin;   ///< Where our robot is then.
    double speed;  ///< Its fastest. Robots that it cannot meet are left out.
    double reach;  ///< The distance between centres at a contact.
    double trust;
    bool stood_lately;
    Zone bounds;
  };

  void imagine(const Traffic& traffic, const Setting& setting);

  /// Whether any robot within reach has moved lately.
  [[nodiscard]] bool anything_stirs() const { return stirs_; }

  /// About the chance of a contact that could not be avoided by thinking again on the way. It gives
  /// up once that is above `enough`.
  [[nodiscard]] double risk(const Course& course, double enough) const;

 private:
  /// A robot's futures lie side by side, for the compiler's vectors.
  static constexpr int kLanes = 8;
  using Lanes = std::array<float, kLanes>;

  /// How a robot's futures part from a steady velocity. Times are since it was seen.
  struct Intentions {
    Lanes weight;
    Lanes begin;  // A steady change of velocity.
    Lanes duration;
    Lanes push_x;
    Lanes push_y;
    Lanes sets_off;  // From then the circle grows,
    Lanes lean_x;    // and its centre moves by this share of the growth.
    Lanes lean_y;
    Lanes blur;
    Lanes blur_rate;
    Lanes avoidable;  // From this far into our own course, there is time to react.
    Lanes fading;
  };

  struct Circles {
    Lanes x;
    Lanes y;
    Lanes sharpness;  // The inverse of the radius.
    Lanes weight;
  };

  struct Robot {
    std::array<Circles, kSteps> steps;
    float notice;  // How long ours must have been still for it to stop in time.
  };

  [[nodiscard]] Intentions intentions_of(const Mover& mover) const;
  void unfold(const Mover& mover, const Intentions& intentions);

  Setting setting_{};
  std::vector<Robot> robots_;
  bool stirs_ = false;
};

}  // namespace ocellus
