#pragma once

#include <optional>

#include "ocellus/vision/light_watch.hpp"
#include "repertoire.hpp"

namespace ocellus {

/// What colour the floor has under the present light, over the whole field. Any one view of it is
/// also coloured by its place: by the nearest lamp, and by shadows.
class FloorBelief {
 public:
  explicit FloorBelief(View view)
      : steps_(view == View::kOverhead ? view : View::kForward),
        locality_(view == View::kForward ? 0.5F : 0.2F),
        usual_place_(view == View::kForward ? 0.08F : 0.06F) {}

  /// Starts again from a light's own floor, or from another colour of it.
  void reset(const Repertoire::Light& light, std::optional<LogColor> floor = std::nullopt);

  /// Takes in a steady reading that stands for some seconds.
  void add(const LightReading& reading, double seconds);

  [[nodiscard]] LogColor floor() const;

  /// Whether a step was only something going out of the way.
  [[nodiscard]] bool is_uncovered_by(const LightReading& step) const;

  /// What it has become by a step.
  [[nodiscard]] LogColor after(const LightReading& step) const;

  struct Drift {
    LogColor floor;
    bool is_quick = false;  ///< It took no more than a second or so.
  };

  /// Where it has gone with no step, once that is further than any place would explain. Under
  /// flicker only the mean of some seconds tells.
  [[nodiscard]] std::optional<Drift> drift(bool flickers) const;

 private:
  [[nodiscard]] LogColor towards(LogColor from, LogColor to, double share) const;
  bool is_in_the_way(const LightReading& reading, double seconds);
  [[nodiscard]] bool strays(LogColor mean, float steps) const;

  LeastStep steps_;    // A mirror reads the floor finely, but its place tints that as much.
  float locality_;     // The share of the floor's spread that is left in the mean of one view.
  float usual_place_;  // How much brighter or darker that commonly leaves it.
  FloorGauge gauge_;
  LogColor start_;
  float spread_ = 0;
  bool is_guess_ = false;  // No calibration measured `start_`.
  double seen_ = 0;        // Seconds.
  double passed_over_ = 0;
  float share_passed_over_ = 0;
  LogColor latest_;
  LogColor sweep_;  // Since then.
  LogColor lately_;
  LogColor all_along_;  // Over long enough for a robot to see the floor in several places.
};

}  // namespace ocellus
