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
  double doubt = 0;  ///< Sigma of the velocity, in m/s. It is large for a newcomer.

  /// Where it will most likely be, and how fast, `ahead` seconds after `time`. One that brakes
  /// comes to rest, and any other change of velocity soon ends.
  [[nodiscard]] MovingDisc after(double ahead, double radius) const;
};

/// Follows other robots from their positions alone, which need no names and no order. It allocates
/// nothing once warm.
class Traffic {
 public:
  /// One frame's positions. Those that are not finite are ignored, as is a frame from the past.
  void see(double time, std::span<const Vec2> positions);

  [[nodiscard]] std::span<const Mover> movers() const { return movers_; }

  /// Appends each robot as it will be at `time`, on the clock that `see` is given.
  void discs_at(double time, double radius, std::vector<MovingDisc>& discs) const;

 private:
  /// Of position, velocity and acceleration, alike along both axes.
  using Covariance = std::array<std::array<double, 3>, 3>;

  struct Pairing {
    double distance;
    std::size_t mover;
    std::size_t position;
  };

  void pair_up(double time, std::span<const Vec2> positions);
  void update(std::size_t mover, double time, Vec2 position);

  std::vector<Mover> movers_;
  std::vector<Covariance> covariances_;
  std::vector<Pairing> pairings_;
  std::vector<bool> claimed_;
  double newest_ = -std::numeric_limits<double>::infinity();
};

}  // namespace ocellus
