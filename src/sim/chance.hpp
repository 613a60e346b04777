#pragma once

#include <cstdint>

#include "ocellus/core/random.hpp"
#include "ocellus/sim/vec3.hpp"

#include "ocellus/core/numbers.hpp"

namespace ocellus::sim {

// Sequences that lie between those of `draw_world` and those of the other robots.
inline constexpr std::uint64_t kPhysiqueStream = 50;
inline constexpr std::uint64_t kMechanicsStream = 51;
inline constexpr std::uint64_t kSensesStream = 52;
inline constexpr std::uint64_t kScenarioStream = 53;

/// Draws for the simulator. The order in which C++ evaluates a function's arguments is open, so
/// two draws share an expression only inside braces, where it is left to right.
class Chance : public Random {
 public:
  /// One of many unrelated sequences from a seed.
  Chance(std::uint64_t seed, std::uint64_t stream)
      : Random(Random(Random(seed).bits() + stream).bits()) {}

  float between(double low, double high) { return static_cast<float>(uniform(low, high)); }
  float within(double limit) { return between(-limit, limit); }
  bool happens(double probability) { return uniform() < probability; }
  int count(int least, int most) { return least + static_cast<int>(below(most - least + 1)); }
  Vec2 direction() { return towards(uniform(0, 2 * kPi)); }
  Vec2 in_box(Vec2 corner) { return {within(corner.x), within(corner.y)}; }

  Vec2 in_ring(double inner, double outer) {
    const double distance = uniform(inner, outer);
    return distance * direction();
  }
};

}  // namespace ocellus::sim
