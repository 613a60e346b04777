#pragma once

#include "../chance.hpp"
#include "ocellus/robot/profile.hpp"
#include "ocellus/sim/physique.hpp"
#include "ocellus/sim/scenario.hpp"
#include "ocellus/sim/world.hpp"

// The worlds in which tours are tried.
namespace ocellus::sim {

enum class Layout {
  kLab,       ///< Objects stand anywhere on a floor of 6 by 4 m.
  kCorridor,  ///< Posters hang on the walls.
};

struct Venue {
  World world;
  Physique physique;
  Pose start;
  Profile profile;  ///< What the robot is told: the field, and its camera with small errors.
  Pose told_start;
};

[[nodiscard]] Venue draw_venue(Layout layout, const TrialOptions& options, Chance& chance);

/// Somewhere that the robot can stand.
[[nodiscard]] Vec2 draw_free_place(const World& world, Chance& chance);

/// The least distance between two segments.
[[nodiscard]] double gap_between(const LineSegment& a, const LineSegment& b);

}  // namespace ocellus::sim
