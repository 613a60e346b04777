#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "ocellus/core/executor.hpp"
#include "ocellus/robot/body.hpp"
#include "ocellus/robot/profile.hpp"

namespace ocellus {

/// How a tour chooses where to go.
enum class Planner {
  kWholeTour,  ///< The quickest sequence of stops, allowing for the error that each drive adds.
  kGreedy,     ///< Sridharan and Stone's: next the object that is nearest, largest and usable.
};

[[nodiscard]] constexpr std::string_view name_of(Planner planner) {
  return planner == Planner::kGreedy ? "greedy" : "whole-tour";
}

[[nodiscard]] constexpr std::optional<Planner> parse_planner(std::string_view name) {
  for (const Planner planner : {Planner::kWholeTour, Planner::kGreedy}) {
    if (name == name_of(planner)) return planner;
  }
  return std::nullopt;
}

/// Metres, radians and seconds.
struct TourOptions {
  Planner planner = Planner::kWholeTour;
  double speed = 0.3;
  double spin = 1.5;  ///< Lower it if frames blur while the robot turns.
  /// How far off the pose at the start may be.
  double position_error = 0.1;
  double heading_error = 0.175;
  double time_limit = 300;  ///< The tour then ends with what it has.
  ColorMethod color_method = ColorMethod::kAuto;
  std::uint64_t seed = 0;
  Executor* executor = &serial_executor();  ///< It must outlive the tour.
};

struct TourResult {
  /// The given one with the new palette, which holds only colours that later frames bore out. Any
  /// palette that it had is now among the others. If nothing was learned, it is unchanged.
  Profile profile;
  std::vector<Problem> problems;
  int stops = 0;
  int undone = 0;    ///< Times that a colour was learned, failed on later frames and was dropped.
  int restarts = 0;  ///< Times that the light changed, so that it began again.
};

/// A robot that knows its camera and its field but no colours drives about to learn them.
///
///     Result<Tour> tour = Tour::start(body, profile, pose);
///     while (tour && !tour->is_over() && tour->cycle(clock())) wait_for_next_cycle();
///
/// It avoids only what the field's description lists.
class Tour {
 public:
  /// Refuses a profile without a placed camera on the robot or without the floor's size, and a pose
  /// or options that make no sense. The profile's colours are not used. The body must outlive it.
  [[nodiscard]] static Result<Tour> start(Body& body, const Profile& profile, const Pose& pose,
                                          const TourOptions& options = {});
  Tour(Tour&&) noexcept;
  Tour& operator=(Tour&&) noexcept;
  ~Tour();

  /// Senses, learns, and sends one command. Call it at least five times a second. A few calls take
  /// as long as `fit_palette` does. It fails if the link does, or a frame does not suit the camera.
  [[nodiscard]] Result<> cycle(double now);

  /// It has learned all that it can, and has told the robot to stop.
  [[nodiscard]] bool is_over() const;

  /// Where it believes the robot to be.
  [[nodiscard]] Pose pose() const;

  /// The colours as they stand, the unchecked ones too.
  [[nodiscard]] const Palette& palette() const;

  /// What has been learned so far, and what has not.
  [[nodiscard]] TourResult result() const;

 private:
  class Guide;
  explicit Tour(std::unique_ptr<Guide> guide);

  std::unique_ptr<Guide> guide_;
};

}  // namespace ocellus
