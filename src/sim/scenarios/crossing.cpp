#include "crossing.hpp"

#include <algorithm>

#include "../chance.hpp"

namespace ocellus::sim {
namespace {

/// The field from above, with the route.
RgbImage crossing_picture(const Zone& bounds, Vec2 ours, std::span<const Vec2> path,
                          std::span<const Vec2> others) {
  constexpr Size kSize{640, 528};
  const Vec2 sides = bounds.high - bounds.low + 2.2 * Vec2{Crosser::kRadius, Crosser::kRadius};
  const double scale = std::min(kSize.width / sides.x, kSize.height / sides.y);
  RgbImage picture(kSize, Rgb{38, 110, 60});
  const auto disc = [&](Vec2 centre, double radius, Rgb color) {
    const Vec2 offset = scale * (centre - 0.5 * (bounds.low + bounds.high));
    const int reach = static_cast<int>(std::max(scale * radius, 1.0));
    for (int down = -reach; down <= reach; ++down) {
      for (int right = -reach; right <= reach; ++right) {
        const int x = static_cast<int>(kSize.width / 2.0 + offset.x) + right;
        const int y = static_cast<int>(kSize.height / 2.0 - offset.y) + down;
        if (std::hypot(right, down) <= reach && kSize.contains(x, y)) picture(x, y) = color;
      }
    }
  };
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Vec2 leg = path[i] - path[i - 1];
    const int dots = 1 + static_cast<int>(scale * norm(leg) / 2);
    for (int k = 0; k < dots; ++k) disc(path[i - 1] + k * leg / dots, 0, {235, 235, 235});
  }
  for (const Vec2 other : others) disc(other, Crosser::kRadius, {235, 200, 40});
  disc(ours, Crosser::kRadius, {60, 130, 240});
  return picture;
}

Physique omni_physique(std::uint64_t seed) {
  return draw_physique(seed % 2 == 0 ? Wheels::kThreeOmni : Wheels::kFourOmni, Crosser::kRadius,
                       seed);
}

}  // namespace

Crosser::Crosser(std::uint64_t seed)
    : random_(seed), simulator_(open_floor(omni_physique(seed), seed)) {}

Result<> Crosser::learn() {
  return learn_by_test_drive(simulator_.body(), clock_,
                             {.bounds = kSchoolBounds, .seed = random_.bits()})
      .map([&](DriveModel learned) { model_ = std::move(learned); });
}

/// The robot comes to rest first, and what the camera saw of its last drive is thrown away.
Result<> Crosser::put_down(Vec2 place) {
  const auto wait = [&] {
    for (int i = 0; i < 1.5 * kFrameRate; ++i) clock_.tick();
    return simulator_.body().sense(clock_.now()).map([](const Senses&) {});
  };
  show({});
  return wait().and_then([&] {
    simulator_.set_moment({.robot = {place, random_.uniform(-kPi, kPi)}});
    return wait();
  });
}

void Crosser::show(std::span<const Vec2> others) {
  Moment moment = simulator_.moment();
  moment.others.clear();
  for (const Vec2 other : others) moment.others.push_back({other});
  simulator_.set_moment(moment);
}

Result<Crosser::Crossing> Crosser::cross(const Task& task) {
  constexpr int kTicksACycle = 10;
  if (Result<> ready = put_down(task.start); !ready) return fail(ready.error());
  Pilot pilot(simulator_.body(), model_, task.options);
  Crossing crossing{.last = {-kWatching, task.start}};
  State& state = crossing.last;
  std::vector<Vec2> others;
  const int contacts = simulator_.contacts();
  for (bool has_goal = false; state.time < task.longest && !crossing.arrived;) {
    if (!has_goal && state.time > -kTick) {
      pilot.go_to(task.goal);
      has_goal = true;
    }
    if (Result<> cycled = pilot.cycle(clock_.tick()); !cycled) return fail(cycled.error());

    // The others catch up with our robot in small steps, so that no graze is missed.
    state.velocity = kFrameRate * (simulator_.moment().robot.position - state.position);
    for (int tick = 0; tick < kTicksACycle; ++tick) {
      state.time += kTick;
      state.position = state.position + kTick * state.velocity;
      if (task.move_others) task.move_others(state, others);
      for (const Vec2 other : others) {
        const double gap = norm(other - state.position) - 2 * kRadius;
        crossing.least_gap = std::min(crossing.least_gap, gap);
      }
      if (crossing.least_gap < 0) return crossing;
    }
    // The simulator lets no robots overlap, so a push of its own is a contact too.
    if (simulator_.contacts() > contacts) {
      crossing.least_gap = -1e-9;
      return crossing;
    }
    if (!task.is_blind) show(others);
    const Zone& bounds = task.options.bounds;
    const auto [x, y] = state.position;
    crossing.most_beyond = std::max({crossing.most_beyond, bounds.low.x - x, x - bounds.high.x,
                                     bounds.low.y - y, y - bounds.high.y});
    crossing.arrived = norm(state.position - task.goal) < 0.03 && norm(state.velocity) < 0.1;
    if (has_goal && task.after_cycle) task.after_cycle(pilot);
    if (task.film) task.film(crossing_picture(bounds, state.position, pilot.route().path, others));
  }
  return crossing;
}

}  // namespace ocellus::sim
