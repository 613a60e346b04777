#include "ocellus/vision/robot_tracker.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <tuple>

namespace ocellus {
namespace {

constexpr std::size_t kMostTracks = 2 * RobotFinder::kMostRobots;
// Seconds that a track lasts unseen.
constexpr double kRobotMemory = 0.5;
// How fast a robot may stray from its predicted path, in radii of its tag a second.
constexpr double kRobotStraying = 40;
// So many frames of another id in a row overturn the surest one.
constexpr int kMostEvidence = 60;

int patches_that_differ(const TagColors& believed, const TagColors& seen) {
  int count = 0;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    count += believed[i] != kUnknown && seen[i] != kUnknown && believed[i] != seen[i] ? 1 : 0;
  }
  return count;
}

Box box_of(const RobotSighting& robot) {
  const auto whole = [](double value) { return static_cast<int>(std::lrint(value)); };
  const auto [x, y] = robot.pixel;
  const double r = robot.radius;
  return {whole(x - r), whole(y - r), whole(x + r), whole(y + r)};
}

}  // namespace

RobotTracker::RobotTracker(std::span<const Team> teams) : teams_(teams) {
  tracks_.reserve(kMostTracks);
  pairs_.reserve(kMostTracks * RobotFinder::kMostRobots);
}

void RobotTracker::reset() {
  tracks_.clear();
  next_number_ = kFirstTrack;
}

// Pairs are ranked in three tiers, and by distance within each.
std::optional<double> RobotTracker::cost(const Track& track, const RobotSighting& robot,
                                         double time) {
  if (robot.team != track.last.team) return std::nullopt;
  const double elapsed = time - track.seen_at;
  const double miss =
      norm(robot.pixel - (track.last.pixel + elapsed * track.velocity)) / track.last.radius;
  const double within_tier = miss / (1 + miss);
  const int differences = patches_that_differ(track.last.colors, robot.colors);
  // No other robot can have got so near to where this one should be, whatever a patch says.
  if (miss < 1 && differences <= 1) return within_tier;
  if (robot.id && robot.id == track.last.id) return 1 + within_tier;
  if (differences == 0 && miss < 1 + std::min(kRobotStraying * elapsed, 2.0))
    return 2 + within_tier;
  return std::nullopt;
}

void RobotTracker::follow(Track& track, const RobotSighting& robot, double time) {
  const double elapsed = time - track.seen_at;
  const Vec2 step = robot.pixel - track.last.pixel;
  const bool driven = elapsed > 0 && norm(step) < (1 + 2 * kRobotStraying * elapsed) * robot.radius;
  track.velocity = driven ? (track.velocity + step / elapsed) / 2 : Vec2{};
  track.seen_at = time;
  track.matched = true;

  const RobotSighting before = std::exchange(track.last, robot);
  if (robot.id && (robot.id == before.id || track.evidence == 0)) {
    track.evidence = std::min(track.evidence + 1, kMostEvidence);
    return;
  }
  if (robot.id) --track.evidence;
  track.last.id = track.evidence > 0 ? before.id : std::nullopt;
  if (track.evidence > 0) track.last.colors = before.colors;
}

// A robot that was carried off, or whose frames were lost, turns up far from its track. With a
// patch hidden it may have either of two ids, but seldom have both just gone missing.
RobotTracker::Track* RobotTracker::only_one_missing(const RobotSighting& robot) {
  const auto unread = [](const TagColors& colors) { return std::ranges::count(colors, kUnknown); };
  const auto fits = [&](const Track& track) {
    const RobotSighting& last = track.last;
    return !track.matched && last.id && last.team == robot.team &&
           unread(robot.colors) == unread(last.colors) + 1 &&
           patches_that_differ(last.colors, robot.colors) == 0;
  };
  const bool read_nothing = unread(robot.colors) == std::ssize(robot.colors);
  if (robot.id || read_nothing || std::ranges::count_if(tracks_, fits) != 1) return nullptr;
  return &*std::ranges::find_if(tracks_, fits);
}

void RobotTracker::start(const RobotSighting& robot, double time) {
  if (tracks_.size() == kMostTracks) {
    tracks_.erase(std::ranges::min_element(
        tracks_, {}, [](const Track& track) { return std::pair(track.matched, track.seen_at); }));
  }
  tracks_.push_back({next_number_++, robot, robot.id ? 1 : 0, {}, time, true});
}

void RobotTracker::update(std::span<const RobotSighting> robots, double time,
                          std::vector<SeenObject>& objects) {
  robots = robots.first(std::min(robots.size(), RobotFinder::kMostRobots));
  std::erase_if(tracks_, [&](const Track& track) {
    return time < track.seen_at || time - track.seen_at > kRobotMemory;
  });
  pairs_.clear();
  for (int track = 0; track < std::ssize(tracks_); ++track) {
    tracks_[track].matched = false;
    for (int robot = 0; robot < std::ssize(robots); ++robot) {
      const std::optional<double> price = cost(tracks_[track], robots[robot], time);
      if (price) pairs_.push_back({*price, track, robot});
    }
  }
  std::ranges::sort(pairs_);
  std::bitset<RobotFinder::kMostRobots> taken;
  for (const Pair& pair : pairs_) {
    if (tracks_[pair.track].matched || taken[pair.robot]) continue;
    follow(tracks_[pair.track], robots[pair.robot], time);
    taken.set(pair.robot);
  }
  for (std::size_t robot = 0; robot < robots.size(); ++robot) {
    if (taken[robot]) continue;
    if (Track* const missing = only_one_missing(robots[robot])) {
      follow(*missing, robots[robot], time);
    } else {
      start(robots[robot], time);
    }
  }

  std::ranges::sort(tracks_, {}, [](const Track& track) {
    return std::tuple(track.last.team, !track.last.id, track.last.id, track.number);
  });
  for (const Track& track : tracks_) {
    if (!track.matched) continue;
    const RobotSighting& robot = track.last;
    objects.push_back({.kind = teams_[robot.team].kind,
                       .color = teams_[robot.team].color,
                       .pixel = robot.pixel,
                       .box = box_of(robot),
                       .confidence = robot.quality,
                       .track = track.number,
                       .id = robot.id,
                       .heading = robot.heading});
  }
}

}  // namespace ocellus
