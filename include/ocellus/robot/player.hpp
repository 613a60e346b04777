#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ocellus/core/function_ref.hpp"
#include "ocellus/drive/trail.hpp"
#include "ocellus/robot/tour.hpp"
#include "ocellus/robot/vision.hpp"
#include "ocellus/vision/pose_filter.hpp"

namespace ocellus {

struct PlayerOptions {
  VisionOptions vision;
  TourOptions tour;
};

/// Plays on a `Body`. When `Vision` cannot relearn a new light in play, or the robot has looked all
/// round without finding its pose, it stops, makes a `Tour` from the last good pose, adds the new
/// palette to its profile, and plays on.
///
///     Player player(body, profile);
///     while (player.cycle(clock(), chase_the_ball)) wait_for_next_cycle();
class Player {
 public:
  /// Gives the next command. It gets the latest scene, and that scene's pose brought up to date by
  /// the wheels. It is not asked while the robot has no fresh frame, or is on a tour.
  using Strategy = FunctionRef<Twist(const Scene& scene, const std::optional<Pose>& pose)>;

  /// The profile must pass `check_has_colors`. The body must outlive the player.
  Player(Body& body, const Profile& profile, const PlayerOptions& options = {});

  /// Says roughly where the robot is. Without that, it can make no tour until it has seen its pose.
  void place(const Pose& pose);

  /// Senses, and sends one command. It fails as `Tour::cycle` does.
  [[nodiscard]] Result<> cycle(double now, Strategy strategy);

  /// From when it stops for a tour until it plays again.
  [[nodiscard]] bool is_touring() const { return tour_ || stopping_since_; }

  /// How many tours it has finished.
  [[nodiscard]] int tours() const { return tours_; }

  /// The latest, or null if there has been none since `place` or a tour. It lasts until the next
  /// cycle.
  [[nodiscard]] const Scene* scene() const { return scene_; }

  /// With the lights of its tours, and those learned in play since the last. Earlier ones that were
  /// learned in play are dropped, as the ones that failed are among them.
  [[nodiscard]] Profile profile() const { return vision_.profile(); }

  /// What went wrong on the latest tour, or why none could be made. It then plays on as it can.
  [[nodiscard]] std::span<const Problem> problems() const { return problems_; }

 private:
  [[nodiscard]] Result<> look(const TimedFrame& frame);
  void note_turn(const Motion& motion, bool is_found);
  [[nodiscard]] bool needs_tour() const;
  void start_tour();
  void end_tour(const Tour& tour);

  Body& body_;
  Profile toured_;
  PlayerOptions options_;
  Vision vision_;
  Trail trail_;
  const Scene* scene_ = nullptr;
  std::optional<PoseFilter> carried_;  // The last good pose, moved on to the latest frame.
  double carried_to_ = 0;
  std::optional<double> heading_;  // By the robot's own sensors, at the latest frame.
  // How far it has turned since its pose was last seen: now, and the most to either side.
  double turned_ = 0;
  double turned_left_ = 0;
  double turned_right_ = 0;
  std::optional<double> stopping_since_;
  std::optional<Tour> tour_;
  bool gave_up_ = false;  // No tour could be made for this failure.
  int tours_ = 0;
  std::vector<Problem> problems_;
};

}  // namespace ocellus
