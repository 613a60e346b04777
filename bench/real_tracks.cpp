// ocellus_tracks TRACKS.csv...: pilots simulated robots through recorded matches, and counts the
// contacts. The columns are t,team,id,x,y; team 2 is the ball. Recorded robots give way to nobody.

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

#include "../src/sim/scenarios/crossing.hpp"

namespace ocellus::bench {
namespace {

using sim::Crosser;

constexpr int kRobots = 10;
constexpr int kDrivesEach = 10;
constexpr double kLongestDrive = 8;
constexpr double kLongestGap = 0.25;
constexpr Zone kBounds{{-6, -4.5}, {6, 4.5}};

class Match {
 public:
  explicit Match(const char* path) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
      Sighting seen{};
      int team = 0;
      int id = 0;
      std::ranges::replace(line, ',', ' ');
      std::istringstream cells(line);
      if (!(cells >> seen.time >> team >> id >> seen.at.x >> seen.at.y) || team == 2) continue;
      tracks_[{team, id}].push_back(seen);
      end_ = std::max(end_, seen.time);
    }
  }

  [[nodiscard]] double end() const { return end_; }

  /// Of those that were in view.
  void positions_at(double time, std::vector<Vec2>& positions) const {
    positions.clear();
    for (const auto& [name, track] : tracks_) {
      const auto next = std::ranges::upper_bound(track, time, {}, &Sighting::time);
      if (next == track.begin() || next == track.end()) continue;
      const Sighting& last = *std::prev(next);
      if (next->time - last.time > kLongestGap) continue;
      positions.push_back(last.at +
                          (time - last.time) / (next->time - last.time) * (next->at - last.at));
    }
  }

 private:
  struct Sighting {
    double time;
    Vec2 at;
  };

  std::map<std::pair<int, int>, std::vector<Sighting>> tracks_;
  double end_ = 0;
};

/// Four metres, through where some robot will be. None comes near the start while ours watches.
std::optional<Crosser::Task> draw_task(const Match& match, Random& random) {
  std::vector<Vec2> others;
  const double begin = random.uniform(Crosser::kWatching, match.end() - kLongestDrive);
  match.positions_at(begin + 1.5, others);
  if (others.empty()) return std::nullopt;
  const Vec2 middle = others[random.below(others.size())];
  const Vec2 half = 2 * towards(random.uniform(0, 7));
  for (const Vec2 end : {middle - half, middle + half}) {
    if (std::abs(end.x) > kBounds.high.x || std::abs(end.y) > kBounds.high.y) return std::nullopt;
  }
  for (int tenth = -15; tenth < 10 * kLongestDrive; ++tenth) {
    match.positions_at(begin + 0.1 * tenth, others);
    const auto is_near = [&](Vec2 other) { return norm(other - middle + half) < 0.5; };
    if (tenth < 40 && others.empty()) return std::nullopt;
    if (tenth <= 3 && std::ranges::any_of(others, is_near)) return std::nullopt;
  }
  return Crosser::Task{.options = {.bounds = kBounds, .limits = {.speed = 2, .acceleration = 3}},
                       .start = middle - half,
                       .goal = middle + half,
                       .longest = kLongestDrive,
                       .move_others = [&match, begin](const auto& ours, auto& positions) {
                         match.positions_at(begin + ours.time, positions);
                       }};
}

struct Way {
  std::string_view name;
  bool is_blind;
  double trust;
  int arrived = 0;
  int hit_moving = 0;
  int hit_still = 0;
  double seconds = 0;
};

Result<> drive_through(const char* path) {
  const Match match(path);
  std::array<Way, 3> ways{{{"blind", true, 1}, {"trust 1", false, 1}, {"trust 0", false, 0}}};
  Random random(0);
  for (int seed = 0; seed < kRobots; ++seed) {
    Crosser robot(seed);
    if (Result<> learned = robot.learn(); !learned) return learned;
    for (int drive = 0; drive < kDrivesEach; ++drive) {
      std::optional<Crosser::Task> task;
      for (int tries = 0; !task && tries < 1000; ++tries) task = draw_task(match, random);
      if (!task) return fail("bad_tracks", "{} holds too little play", path);
      for (Way& way : ways) {
        task->is_blind = way.is_blind;
        task->options.trust = way.trust;
        const Result<Crosser::Crossing> crossing = robot.cross(*task);
        if (!crossing) return fail(crossing.error());
        if (crossing->least_gap < 0) {
          ++(norm(crossing->last.velocity) < 0.1 ? way.hit_still : way.hit_moving);
        } else if (crossing->arrived) {
          ++way.arrived;
          way.seconds += crossing->last.time;
        }
      }
    }
  }
  fmt::print("\n{}: {} drives\n\n", path, kRobots * kDrivesEach);
  fmt::print("| Pilot   | Arrived | Contact, moving | Contact, still | Mean seconds |\n");
  fmt::print("|---|--:|--:|--:|--:|\n");
  for (const Way& way : ways) {
    fmt::print("| {:<7} | {:>7} | {:>15} | {:>14} | {:>12.2f} |\n", way.name, way.arrived,
               way.hit_moving, way.hit_still, way.seconds / std::max(1, way.arrived));
  }
  return {};
}

}  // namespace
}  // namespace ocellus::bench

int main(int argc, char** argv) try {
  if (argc < 2) std::fputs("usage: ocellus_tracks TRACKS.csv...\n", stderr);
  for (const char* path : std::span(argv + 1, argv + argc)) {
    const ocellus::Result<> done = ocellus::bench::drive_through(path);
    if (!done) throw std::runtime_error(done.error().message);
  }
  return argc < 2 ? 2 : 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
