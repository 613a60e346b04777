#include "ocellus/plan/dodger.hpp"

#include "futures.hpp"
#include "manoeuvre.hpp"
#include "ocellus/core/numbers.hpp"
#include "track.hpp"

// A manoeuvre's cost is in metres of route. The weights were fitted on simulated crowds.

namespace ocellus {
namespace {

constexpr int kTries = 120;            // Manoeuvres a cycle.
constexpr double kCaution = 46;        // The cost of a sure contact, in seconds at full speed.
constexpr double kLeastCaution = 3.5;  // What is left of it after a long wait.
constexpr double kPatience = 2.9;      // Seconds of delay that take most of it away.
constexpr double kCalming = 0.2;       // How quickly good progress brings it back.
constexpr double kHaste = 0.85;        // The weight of ground gained soon.
constexpr double kDetour = 0.62;       // The cost of a metre beside the route.
constexpr double kBustle = 0.26;       // The cost of a metre through one robot a square metre.
constexpr double kBustleAhead = 5.5;   // The weight of the crowd that is still ahead.
constexpr double kHemmedIn = 0.13;     // The cost of standing in it.
constexpr double kTrespass = 160;      // For each step, of the squared depth out of bounds.
constexpr double kNegligible = 0.03;   // Less danger than this changes nothing.
constexpr double kLately = 0.1;        // Seconds after setting off, in which we seem to stand.
constexpr double kFarOut = 0.04;       // Beyond this depth, that cost rises steeply.
constexpr double kHabit = 0.007;       // Favours going on as before.

/// How deep a point is in where the robot's centre should not be.
double trespass(const PlanScene& scene, Vec2 point) {
  constexpr double kBerth = 0.0;
  const auto outside = [&](const Zone& zone) {
    return std::max(
        {zone.low.x - point.x, point.x - zone.high.x, zone.low.y - point.y, point.y - zone.high.y});
  };
  double depth = std::max(0.0, outside(scene.bounds) + kBerth);
  for (const Zone& zone : scene.keep_out) depth = std::max(depth, scene.radius - outside(zone));
  return depth;
}

}  // namespace

class Dodger::Work {
 public:
  explicit Work(const DodgeOptions& options)
      : options_(options),
        improviser_(options.moves_sideways ? options.speed : 0, Futures::kSteps * kStep) {}

  std::optional<Vec2> dodge(const DodgeState& state, const PlanScene& scene,
                            std::span<const Vec2> path, const Traffic& traffic,
                            double others_radius) {
    const double elapsed = std::clamp(state.time - state_.time, 0.0, 0.1);
    // Others may long have been braking for a robot that stands when it is first asked about.
    if (norm(state.velocity) >= kStill) {
      still_since_.reset();
    } else {
      if (!still_since_) still_since_ = state.time - (state.time - state_.time > 0.2 ? 1 : elapsed);
      stood_at_ = state.time;
    }
    state_ = state;
    scene_ = &scene;
    track_.lay(path.empty() ? std::span(&state.position, 1) : path);
    futures_.imagine(traffic, {.time = state.time,
                               .origin = state.position,
                               .speed = options_.speed,
                               .reach = options_.radius + others_radius,
                               .trust = options_.trust,
                               .stood_lately = state.time - stood_at_ < kLately,
                               .bounds = scene.bounds});
    take_stock(traffic, elapsed);

    const Manoeuvre last = carried_on(best_, elapsed);
    best_ = {kFollowing, kFollowing, kFollowing};
    // What stands is the route's business.
    if (!futures_.anything_stirs()) return std::nullopt;
    const Outlook plain = try_out(best_);
    const double danger = plain.crowd + caution_ * futures_.risk(plain.course, 1e9);
    if (danger < kNegligible) return std::nullopt;

    cost_ = plain.way + plain.trespass + danger - kNegligible;
    consider(last, kHabit);
    consider({kStanding, kStanding, kStanding}, kHabit);
    const Vec2 following = velocity_along(state.position);
    for (int i = 0; i < kTries; ++i) {
      consider(i % 3 == 0 ? improviser_.fresh() : improviser_.varied(best_, following), 0);
    }
    if (!best_[0].follows) return best_[0].velocity;
    // A crowd leaves no room for a follower that is slower than was reckoned with.
    constexpr double kLastApproach = 0.3;
    if (is_in_a_crowd() && track_.length() > kLastApproach) return following;
    return std::nullopt;
  }

  [[nodiscard]] bool is_in_a_crowd() const { return density_ > 0; }

 private:
  static constexpr double kStep = Futures::kStep;
  static constexpr double kStill = 0.02;

  /// Where a manoeuvre leads, and all its costs but the risk.
  struct Outlook {
    Futures::Course course;
    double way = 0;
    double crowd = 0;
    double trespass = 0;
  };

  void take_stock(const Traffic& traffic, double elapsed) {
    goal_depth_ = trespass(*scene_, track_.end());

    const Vec2 sides = scene_->bounds.high - scene_->bounds.low;
    const auto moving = std::ranges::count_if(traffic.movers(), [&](const Mover& mover) {
      return mover.rested < 1 && norm(mover.velocity) > 0;
    });
    // A few robots are no crowd, and to skirt them is not worth a detour.
    constexpr double kFew = 0.5;
    density_ = options_.moves_sideways
                   ? std::max(0.0, moving / std::max(sides.x * sides.y, 1.0) - kFew)
                   : 0;

    // A robot that waited for a perfect gap might wait for ever, so it grows bolder when held up.
    const Vec2 way = track_.at(0.2) - state_.position;
    if (track_.length() < 0.05 || norm(way) == 0) {
      held_up_ = 0;
    } else {
      const double gaining = dot(state_.velocity, way) / (norm(way) * options_.speed);
      held_up_ =
          std::clamp(held_up_ + elapsed * (1 - (1 + kCalming) * gaining), 0.0, 2 * kPatience);
    }
    caution_ =
        options_.speed * (kLeastCaution + kCaution * std::exp(-squared(held_up_ / kPatience)));
  }

  /// Robots that go all over the bounds are densest in the middle, and few at the sides.
  [[nodiscard]] double bustle(Vec2 point) const {
    if (density_ == 0) return 0;
    const auto arch = [](double low, double high, double at) {
      return std::max(0.0, 4 * (at - low) * (high - at) / (squared(high - low) + 1e-9));
    };
    const Zone& bounds = scene_->bounds;
    return density_ * arch(bounds.low.x, bounds.high.x, point.x) *
           arch(bounds.low.y, bounds.high.y, point.y);
  }

  /// About what a follower would ask for.
  [[nodiscard]] Vec2 velocity_along(Vec2 position) const {
    constexpr double kLookAhead = 0.15;
    const auto [along, beside] = track_.place_of(position);
    const Vec2 way = track_.at(std::max(0.0, along) + kLookAhead + beside) - position;
    const double left = std::max(0.0, track_.length() - along) + beside;
    const double speed = std::min(std::sqrt(options_.acceleration * left), options_.speed);
    return (speed / std::max(norm(way), 0.05)) * way;
  }

  [[nodiscard]] double way_left(Vec2 position) const {
    const auto [along, beside] = track_.place_of(position);
    return norm({track_.length() - along, kDetour * beside});
  }

  [[nodiscard]] Outlook try_out(const Manoeuvre& spells) const {
    Outlook outlook;
    Vec2 position = state_.position;
    Vec2 velocity = state_.velocity;
    double still_for = state_.time - still_since_.value_or(state_.time);
    const double most = options_.acceleration * kStep;
    const auto gain_in = [&](const Spell& spell) {
      const Vec2 change = (spell.follows ? velocity_along(position) : spell.velocity) - velocity;
      return dot(change, change) > most * most ? (most / norm(change)) * change : change;
    };
    for (int i = 0, spell = 0; i < Futures::kSteps; ++i) {
      while (spell < 2 && spells[spell].until <= i * kStep) ++spell;
      Vec2 gain = gain_in(spells[spell]);
      if (const double share = spells[spell].until / kStep - i; spell < 2 && share < 1) {
        gain = share * gain + (1 - share) * gain_in(spells[spell + 1]);
      }
      position = position + kStep * (velocity + gain / 2);
      velocity = velocity + gain;
      const bool is_still = dot(velocity, velocity) < squared(kStill);
      still_for = is_still ? still_for + kStep * (1 - norm(gain) / most) : 0;
      const Vec2 moved = position - state_.position;
      outlook.course[i] = {static_cast<float>(moved.x), static_cast<float>(moved.y),
                           static_cast<float>(still_for)};
      const double depth = std::max(0.0, trespass(*scene_, position) - goal_depth_);
      outlook.trespass += kTrespass * squared(depth) * (1 + squared(depth / kFarOut));
      // Ground gained soon is surer than ground gained later.
      if (i == Futures::kSteps / 3) outlook.way = kHaste * way_left(position);
    }
    const double left = way_left(position);
    outlook.way += left;
    // The crowd that is still to be crossed, and the trouble of setting off again inside it.
    const double ahead = bustle(position + 0.35 * (track_.end() - position));
    const double idle = std::max(0.0, 1 - norm(velocity) / options_.speed);
    outlook.crowd = kBustle * std::min(left, 2.5) * (bustle(position) + kBustleAhead * ahead) +
                    kHemmedIn * std::min(left, 1.0) * bustle(position) * idle;
    return outlook;
  }

  void consider(const Manoeuvre& spells, double favour) {
    const Outlook outlook = try_out(spells);
    double cost = outlook.way + outlook.crowd + outlook.trespass - favour;
    if (cost >= cost_) return;
    cost += caution_ * futures_.risk(outlook.course, (cost_ - cost) / caution_);
    if (!(cost < cost_)) return;
    cost_ = cost;
    best_ = spells;
  }

  DodgeOptions options_;
  Improviser improviser_;
  DodgeState state_{.time = -1e9};
  const PlanScene* scene_ = nullptr;
  Track track_;
  Futures futures_;
  std::optional<double> still_since_;
  double stood_at_ = -1e9;
  double held_up_ = 0;
  double goal_depth_ = 0;
  double density_ = 0;  // Of moving robots, a square metre.
  double caution_ = 0;  // The cost of a sure contact.
  Manoeuvre best_;
  double cost_ = 0;
};

Dodger::Dodger(const DodgeOptions& options) : work_(std::make_unique<Work>(options)) {}
Dodger::Dodger(Dodger&&) noexcept = default;
Dodger& Dodger::operator=(Dodger&&) noexcept = default;
Dodger::~Dodger() = default;

bool Dodger::is_in_a_crowd() const { return work_->is_in_a_crowd(); }

std::optional<Vec2> Dodger::dodge(const DodgeState& state, const PlanScene& scene,
                                  std::span<const Vec2> path, const Traffic& traffic,
                                  double others_radius) {
  return work_->dodge(state, scene, path, traffic, others_radius);
}

}  // namespace ocellus
