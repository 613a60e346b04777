#pragma once

#include <array>
#include <span>
#include <vector>

#include "ocellus/plan/route.hpp"

namespace ocellus {

/// Another robot, as of when it was last seen.
struct Mover {
  double time = 0;
  Vec2 at;
  Vec2 velocity;
  Vec2 acceleration;
  double rested = 0;    ///< For how many seconds it has stood.
  double swerving = 0;  ///< Its usual acceleration across its way, of late.

  /// Where it will most likely be, and how fast, `ahead` seconds after `time`. One that brakes
  /// comes to rest, and any other change of velocity soon ends.
  [[nodiscard]] MovingDisc after(double ahead, double radius) const;
};

/// Follows other robots from their positions alone, which need no names and no order. It allocates
/// nothing once warm.
class Traffic {
 public:
  /// One frame's positions. Those that are not finite are ignored, as is a frame from the past. A
  /// robot that frames lack is kept for half a second.
  void see(double time, std::span<const Vec2> positions);

  [[nodiscard]] std::span<const Mover> movers() const { return movers_; }

  /// Appends each robot as it will be at `time`, on the clock that `see` is given.
  void discs_at(double time, double radius, std::vector<MovingDisc>& discs) const;

 private:
  /// A Kalman filter of position, velocity and acceleration, with both axes equally sure.
  struct Belief {
    std::array<Vec2, 3> state;
    std::array<std::array<double, 3>, 3> covariance;

    [[nodiscard]] Belief blended(const Belief& other, double share) const;
    void go_on(double seconds, double jerk);
    /// Returns the log of how likely the position was. The noise is a variance.
    double correct(Vec2 position, double noise);
  };

  /// One filter takes the robot to cruise, and so is steady. The other takes it to change its
  /// velocity, and so is quick. They are weighed by how well they foresee each position.
  struct Filters {
    Belief cruising;
    Belief changing;
    double chance_of_change;
    Vec2 rest;  // Where it stands, or last stood.
    Vec2 jump;  // Of its last position, if that jumped.
  };

  struct Pairing {
    double distance;
    std::size_t mover;
    std::size_t position;
  };

  struct Beat {
    double time = 0;
    double period = 0;
    int count = 0;
  };

  [[nodiscard]] double steadied(double arrival);
  void pair_up(double time, std::span<const Vec2> positions);
  void update(std::size_t index, double time, Vec2 position);

  std::vector<Mover> movers_;
  std::vector<Filters> filters_;
  std::vector<Pairing> pairings_;
  std::vector<bool> claimed_;
  Beat beat_;
  double newest_ = -std::numeric_limits<double>::infinity();
};

}  // namespace ocellus
