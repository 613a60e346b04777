#pragma once

#include <algorithm>
#include <array>

#include "ocellus/core/geometry.hpp"
#include "ocellus/core/random.hpp"

namespace ocellus {

/// A while of following the route, or of making for a velocity.
struct Spell {
  static constexpr double kForEver = 100;

  bool follows = false;
  Vec2 velocity;
  double until = kForEver;  ///< Seconds from now.
};

inline constexpr Spell kFollowing{.follows = true};
inline constexpr Spell kStanding{};

/// The last spell lasts for ever.
using Manoeuvre = std::array<Spell, 3>;

/// The same manoeuvre, `elapsed` seconds on.
[[nodiscard]] inline Manoeuvre carried_on(Manoeuvre spells, double elapsed) {
  spells[0].until -= elapsed;
  spells[1].until -= elapsed;
  if (spells[0].until < elapsed / 2) return {spells[1], spells[2], spells[2]};
  return spells;
}

/// Makes up manoeuvres, and varies them.
class Improviser {
 public:
  /// With a `speed` of 0 they only follow and stand.
  Improviser(double speed, double longest) : speed_(speed), longest_(longest) {}

  Manoeuvre fresh() {
    const Spell first = any_spell(random_.uniform(0.05, 0.7));
    const Spell last = random_.below(2) == 0 ? kFollowing : kStanding;
    if (random_.below(2) == 0) return {first, last, last};
    return {first, any_spell(first.until + random_.uniform(0.1, 0.6)), last};
  }

  /// To follow the route is now to make for `following`.
  Manoeuvre varied(Manoeuvre spells, Vec2 following) {
    const std::size_t pick = random_.below(8);
    Spell& spell = spells[random_.below(2)];
    if (pick < 3) {
      spell = {false, near(spell.follows ? following : spell.velocity, 0.35), spell.until};
    } else if (pick < 5) {
      spell.until = spell.until > longest_ ? random_.uniform(0.1, longest_)
                                           : spell.until + random_.uniform(-0.15, 0.15);
    } else if (pick == 5) {
      spell = any_spell(spell.until);
    } else if (pick == 6) {
      spells[2] = spells[2].follows ? kStanding : kFollowing;
      spells[1].until = std::min(spells[1].until, random_.uniform(0.3, longest_));
    } else {
      spells = {any_spell(random_.uniform(0, 0.3)), spells[0], spells[1]};
    }
    spells[0].until = std::max(spells[0].until, 0.04);
    spells[1].until = std::max(spells[1].until, spells[0].until);
    spells[2].until = Spell::kForEver;
    return spells;
  }

 private:
  /// A velocity within the limit, and within a share of that from `centre`.
  Vec2 near(Vec2 centre, double share) {
    Vec2 offset{1, 1};
    while (dot(offset, offset) > 1) offset = {random_.uniform(-1, 1), random_.uniform(-1, 1)};
    const Vec2 velocity = centre + (share * speed_) * offset;
    return norm(velocity) > speed_ ? (speed_ / norm(velocity)) * velocity : velocity;
  }

  Spell any_spell(double until) {
    const std::size_t pick = random_.below(speed_ > 0 ? 5 : 2);
    return {pick == 0, pick < 2 ? Vec2{} : near({}, 1.3), until};
  }

  double speed_;
  double longest_;
  Random random_{0};
};

}  // namespace ocellus
