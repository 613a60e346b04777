#include "planners.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>

#include "ocellus/core/ramp.hpp"

namespace ocellus::tour {
namespace {

// A view that is only just large enough is lost to a small error in the place.
constexpr double kSpare = 1.5;

bool suits(const Sight& sight, int place) {
  return sight.cells[place] >= kSpare * sight.wanted_cells;
}

/// A beam search over sequences of stops. A long drive on few known colours leaves the robot unsure
/// of its place, which makes the next look likely to fail, and a failure costs time.
class TourSearch {
 public:
  explicit TourSearch(const Situation& now)
      : now_(now), first_leg_(now.roadmap.distances_from(now.position)) {
    const int places = static_cast<int>(first_leg_.size());
    // Colours that are not known come first, should there be more sights than bits.
    std::vector<int> open(now.open.begin(), now.open.end());
    std::ranges::stable_partition(open, [&](int i) { return !now.known[now.sights[i].color]; });
    open_.assign(open.begin(), open.begin() + std::min<std::ptrdiff_t>(std::ssize(open), 64));
    shown_.resize(places);
    anchors_.resize(places);
    for (int place = 0; place < places; ++place) {
      if (std::isinf(first_leg_[place])) continue;
      for (int bit = 0; bit < std::ssize(open_); ++bit) {
        if (suits(sight(bit), place)) shown_[place] |= Bits{1} << bit;
      }
      reachable_ |= shown_[place];
      for (const Sight& any : now.sights) {
        if (any.kind != Sight::Kind::kHideout && any.cells[place] > 0)
          anchors_[place].set(any.color);
      }
    }
  }

  std::vector<Stop> best() {
    constexpr std::size_t kBeam = 24;
    // Plans are compared with others that leave as many sights, so that none is ahead by doing
    // less.
    std::vector<std::vector<Plan>> by_left(std::popcount(reachable_) + 1);
    by_left.back().push_back(
        {.left = reachable_, .known = now_.known, .error = now_.position_error});
    for (std::size_t left = by_left.size() - 1; left > 0; --left) {
      std::vector<Plan>& plans = by_left[left];
      std::ranges::stable_sort(plans, {}, &Plan::seconds);
      std::map<Bits, int> alike;
      std::size_t taken = 0;
      for (auto plan = plans.begin(); plan != plans.end() && taken < kBeam; ++plan) {
        if (++alike[plan->left] > 3) continue;
        ++taken;
        for (int place = 0; place < std::ssize(shown_); ++place) {
          if ((shown_[place] & plan->left) == 0) continue;
          const Plan next = extended(*plan, place);
          by_left[std::popcount(next.left)].push_back(next);
        }
      }
    }
    return stops_of(*std::ranges::min_element(by_left.front(), {}, &Plan::seconds));
  }

 private:
  using Bits = std::uint64_t;

  struct Plan {
    const Plan* before = nullptr;
    int place = 0;
    Bits left = 0;
    ColorSet known;
    double error = 0;
    double seconds = 0;
  };

  [[nodiscard]] const Sight& sight(int bit) const { return now_.sights[open_[bit]]; }

  [[nodiscard]] Plan extended(const Plan& plan, int place) const {
    constexpr double kSlip = 0.15;
    constexpr double kStopTime = 2;
    constexpr double kRetryTime = 10;
    const double leg =
        plan.before != nullptr ? now_.roadmap.distance(plan.place, place) : first_leg_[place];
    const auto anchors = static_cast<double>((anchors_[place] & plan.known).count());
    Plan next{&plan,
              place,
              plan.left & ~shown_[place],
              plan.known,
              std::hypot(plan.error, kSlip * leg) / (1 + 2 * anchors),
              plan.seconds + kStopTime + leg / now_.speed};
    for (Bits seen = plan.left & shown_[place]; seen != 0; seen &= seen - 1) {
      const Sight& one = sight(std::countr_zero(seen));
      const double found = -std::expm1(-one.width / next.error);
      const double sampled = 0.8 + 0.2 * ramp(one.cells[place] / one.wanted_cells, kSpare, 3);
      next.seconds += (1 - found * sampled) * kRetryTime;
      if (one.kind == Sight::Kind::kHideout) continue;
      next.known.set(one.color);
      for (int bit = 0; one.kind == Sight::Kind::kAnyOne && bit < std::ssize(open_); ++bit) {
        if (sight(bit).kind == one.kind && sight(bit).color == one.color) {
          next.left &= ~(Bits{1} << bit);
        }
      }
    }
    return next;
  }

  [[nodiscard]] std::vector<Stop> stops_of(const Plan& last) const {
    std::vector<Stop> stops;
    for (const Plan* plan = &last; plan->before != nullptr; plan = plan->before) {
      Stop& stop = stops.emplace_back(Stop{plan->place});
      for (Bits seen = plan->before->left & shown_[plan->place]; seen != 0; seen &= seen - 1) {
        stop.sights.push_back(open_[std::countr_zero(seen)]);
      }
    }
    std::ranges::reverse(stops);
    return stops;
  }

  const Situation& now_;
  std::vector<double> first_leg_;
  std::vector<int> open_;          // By bit.
  std::vector<Bits> shown_;        // By place.
  std::vector<ColorSet> anchors_;  // By place: the colours that it could localise on.
  Bits reachable_ = 0;
};

}  // namespace

std::vector<Stop> plan_greedily(const Situation& now) {
  struct Choice {
    int sight;
    int place;
  };
  const std::vector<double> distances = now.roadmap.distances_from(now.position);
  std::vector<Choice> choices;
  double farthest = 1e-3;
  double largest = 0;
  for (const int index : now.open) {
    int nearest = -1;
    for (int place = 0; place < std::ssize(distances); ++place) {
      if (!suits(now.sights[index], place) || std::isinf(distances[place])) continue;
      if (nearest < 0 || distances[place] < distances[nearest]) nearest = place;
    }
    if (nearest < 0) continue;
    choices.push_back({index, nearest});
    farthest = std::max(farthest, distances[nearest]);
    largest = std::max(largest, now.sights[index].area);
  }
  if (choices.empty()) return {};

  // The paper gives no functions. Its size term, printed as one of the distance, is of the size.
  const Choice best = std::ranges::max(choices, {}, [&](const Choice& choice) {
    const Sight& sight = now.sights[choice.sight];
    const bool usable =
        std::ranges::all_of(sight.companions, [&](Label other) { return now.known[other]; });
    return 1 - distances[choice.place] / farthest + sight.area / largest + (usable ? 2 : 0);
  });
  return {{best.place, {best.sight}}};
}

std::vector<Stop> plan_whole_tour(const Situation& now) { return TourSearch(now).best(); }

}  // namespace ocellus::tour
