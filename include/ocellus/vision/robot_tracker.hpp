#pragma once

#include <span>
#include <vector>

#include "ocellus/vision/robot_finder.hpp"
#include "ocellus/vision/scene.hpp"

namespace ocellus {

/// Follows robots from frame to frame, so that each keeps its id while a patch is hidden or
/// misread. A robot is never reported unless it is seen.
class RobotTracker {
 public:
  /// The teams must outlive the tracker.
  explicit RobotTracker(std::span<const Team> teams);

  /// Adds the robots to `objects`, by team and then by id.
  void update(std::span<const RobotSighting> robots, double time, std::vector<SeenObject>& objects);

  /// Forgets every track.
  void reset();

  /// Robots' tracks are numbered from here, clear of those of other objects.
  static constexpr int kFirstTrack = 1'000'001;

 private:
  struct Track {
    int number = 0;
    RobotSighting last;  // With the id and the colours that are believed.
    int evidence = 0;    // Frames that read that id, less those that read another.
    Vec2 velocity;
    double seen_at = 0;
    bool matched = false;
  };

  [[nodiscard]] static std::optional<double> cost(const Track& track, const RobotSighting& robot,
                                                  double time);
  static void follow(Track& track, const RobotSighting& robot, double time);
  [[nodiscard]] Track* only_one_missing(const RobotSighting& robot);
  void start(const RobotSighting& robot, double time);

  struct Pair {
    double cost;
    int track;
    int robot;
    friend auto operator<=>(const Pair&, const Pair&) = default;
  };

  std::span<const Team> teams_;
  std::vector<Track> tracks_;
  std::vector<Pair> pairs_;
  int next_number_ = kFirstTrack;
};

}  // namespace ocellus
