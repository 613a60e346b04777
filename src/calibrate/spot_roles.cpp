#include <algorithm>
#include <cmath>
#include <numbers>

#include "ocellus/core/ramp.hpp"
#include "spots.hpp"

#include "ocellus/core/numbers.hpp"

namespace ocellus {
namespace {

// The Small Size pattern: four dots on a ring around the team's disc, in metres.
constexpr double kTeamRadius = 0.025;
constexpr double kDotRadius = 0.02;
constexpr double kRingRadius = 0.065;
constexpr std::array kDotBearings{57.4 * kDegree, 147.4 * kDegree, -147.4 * kDegree,
                                  -57.4 * kDegree};
// A Very Small Size robot's top is a square of this side.
constexpr double kTopSide = 0.075;

// The camera may see a quarter of the floor, or a practice field may be small.
double scale_fits(double scale, double metre) {
  return ramp(scale / metre, 0.45, 0.7) * ramp(scale / metre, 5, 3.5);
}

struct Ring {
  std::vector<Spot*> dots;
  double fit = 0;
  double scale = 0;  // Pixels a metre.
};

// The dots around a team disc, supposing that `first` is the one at `bearing`.
Ring ring_through(const Spot& team, const Spot& first, double bearing,
                  std::span<Spot* const> near) {
  const Vec2 arm = first.centre - team.centre;
  Ring ring{.scale = norm(arm) / kRingRadius};
  for (const double other : kDotBearings) {
    const double angle = std::atan2(arm.y, arm.x) + other - bearing;
    const Vec2 place = team.centre + norm(arm) * Vec2{std::cos(angle), std::sin(angle)};
    const auto fit = [&](const Spot* dot) {
      const double size = dot->radius / (kDotRadius * ring.scale);
      return ramp(norm(dot->centre - place) / norm(arm), 0.4, 0.2) * ramp(size, 0.35, 0.6) *
             ramp(size, 1.7, 1.35);
    };
    Spot* const dot = std::ranges::max(near, {}, fit);
    if (fit(dot) == 0) continue;
    ring.dots.push_back(dot);
    ring.fit += fit(dot);
  }
  const double size = team.radius / (kTeamRadius * ring.scale);
  ring.fit = ramp(ring.fit, 2.2, 3.8) * ramp(size, 0.35, 0.6) * ramp(size, 1.7, 1.35);
  return ring;
}

// Returns the scale that the best pattern shows, or 0 if there is none.
double cast_rings(double metre, std::vector<Spot>& spots) {
  Ring surest;
  for (Spot& team : spots) {
    std::vector<Spot*> near;
    for (Spot& dot : spots) {
      const double distance = norm(dot.centre - team.centre) / team.radius;
      if (distance > 1.4 && distance < 7) near.push_back(&dot);
    }
    Ring best;
    for (const Spot* first : near) {
      for (const double bearing : kDotBearings) {
        Ring ring = ring_through(team, *first, bearing, near);
        ring.fit *= scale_fits(ring.scale, metre);
        if (ring.fit > best.fit) best = std::move(ring);
      }
    }
    team.as_team = best.fit;
    for (Spot* dot : best.dots) dot->as_identity = std::max(dot->as_identity, best.fit);
    if (best.fit > surest.fit) surest = std::move(best);
  }
  for (Spot& spot : spots) (spot.as_team < spot.as_identity ? spot.as_team : spot.as_identity) = 0;
  return surest.fit > 0.7 ? surest.scale : 0;
}

// Teams lay their patches out as they please, but a large one always has others close by.
void cast_tags(const Survey& survey, double metre, std::vector<Spot>& spots) {
  for (Spot& large : spots) {
    const double size =
        ramp(large.radius / metre, 0.007, 0.011) * ramp(large.radius / metre, 0.11, 0.07);
    const double reach = std::max(0.7 * kTopSide * metre, 2.6 * large.radius);
    for (Spot& other : spots) {
      if (other.radius > large.radius || &other == &large) continue;
      const Shade one = survey.exposure(large.color);
      const Shade two = survey.exposure(other.color);
      const double pair = size * ramp(norm(other.centre - large.centre) / reach, 1.4, 1) *
                          ramp(other.radius / large.radius, 0.17, 0.27) *
                          ramp(other.radius / metre, 0.0055, 0.008) *
                          ramp(std::hypot(one.u - two.u, one.v - two.v), 0.1, 0.2);
      large.as_identity = std::max(large.as_identity, pair);
      other.as_identity = std::max(other.as_identity, pair);
    }
    // The rules ask for no more than the team's patch.
    large.as_team = std::max(large.as_identity, 0.3 * size * ramp(large.roundness, 0.8, 0.5));
  }
}

// The share of a circle round the spot that is floor or line.
double in_the_open(const Survey& survey, const Sketch& sketch, const Spot& spot) {
  constexpr int kDirections = 16;
  const double radius = 1.5 * spot.radius + 2;
  double open = 0;
  for (int i = 0; i < kDirections; ++i) {
    const double angle = 2 * std::numbers::pi * i / kDirections;
    const int x = static_cast<int>(std::lround(spot.centre.x + radius * std::cos(angle)));
    const int y = static_cast<int>(std::lround(spot.centre.y + radius * std::sin(angle)));
    if (!survey.size.contains(x, y)) continue;
    const Label label = sketch.labels(x, y);
    open += label == survey.floor() ? 1 : label == kUnknown ? 0 : 0.5;
  }
  return open / kDirections;
}

}  // namespace

void cast_spots(const Survey& survey, const Sketch& sketch, double metre,
                std::vector<Spot>& spots) {
  const bool rings = survey.field.markers == Markers::kSsl;
  const double known_scale = rings ? cast_rings(metre, spots) : 0;
  if (!rings) cast_tags(survey, metre, spots);

  for (Spot& spot : spots) {
    double size = 0;
    for (const Movable& ball : survey.field.movables) {
      const double scale = 2 * spot.radius / ball.diameter.value_or(2 * kDotRadius);
      size = std::max(size, known_scale > 0 ? ramp(scale / known_scale, 0.45, 0.7) *
                                                  ramp(scale / known_scale, 1.8, 1.4)
                                            : scale_fits(scale, metre));
    }
    const double like_ball =
        size * spot.roundness * ramp(in_the_open(survey, sketch, spot), 0.25, 0.75);
    if (rings) {
      // A ring that was not recognised still has dots close together.
      const auto is_peer = [&](const Spot& other) {
        return &other != &spot && other.radius > 0.5 * spot.radius &&
               norm(other.centre - spot.centre) < 4.5 * spot.radius;
      };
      spot.as_ball = like_ball * (1 - std::max(spot.as_team, spot.as_identity)) *
                     (std::ranges::any_of(spots, is_peer) ? 0.3 : 1);
    } else {
      // Beside a tag it may be a ball that is being pushed.
      spot.as_ball = like_ball * (1 - 0.4 * spot.as_identity);
      spot.as_team *= 1 - 0.65 * like_ball;
      spot.as_identity *= 1 - 0.65 * like_ball;
    }
  }
  std::erase_if(spots, [](const Spot& spot) {
    return std::max({spot.as_team, spot.as_identity, spot.as_ball}) < 0.2;
  });
}

}  // namespace ocellus
