#pragma once

#include <map>
#include <vector>

#include "mixups.hpp"
#include "ocellus/core/random.hpp"
#include "ocellus/robot/tour.hpp"
#include "sampler.hpp"

namespace ocellus::tour {

/// What a tour has learned of each colour, and how well later frames have borne it out.
class Lessons {
 public:
  Lessons(const Field& field, const TourOptions& options);

  /// Checks the colours against one frame's swatches, and keeps those that agree.
  void study(std::vector<Swatch> swatches);

  /// Whether a colour was added or undone since the last fit.
  [[nodiscard]] bool has_news() const { return has_news_; }

  /// Whether the table has failed on swatches that it would now be fitted to.
  [[nodiscard]] bool is_stale() const { return is_stale_ || has_news_; }

  void refit();

  /// As of the last fit.
  [[nodiscard]] const Palette& palette() const { return palette_; }

  /// The floor has changed at a stroke, and has stayed so.
  [[nodiscard]] bool light_has_changed() const;

  [[nodiscard]] bool is_confirmed(Label color) const;
  [[nodiscard]] ColorSet confirmed() const;

  /// The cells of the largest swatch of one side of a landmark.
  [[nodiscard]] int best_look(Label color, int side) const;

  [[nodiscard]] int times_undone(Label color) const { return lessons_[color].undone; }

  /// Of the confirmed colours only, from all their swatches, weighted to serve the worst best.
  [[nodiscard]] Palette final_palette() const;

  /// What a table makes of the swatches, their blended rims aside.
  [[nodiscard]] Mixups mixups(const ColorTable& table) const;

 private:
  struct Album {
    std::vector<Swatch> swatches;  // A fair sample of them.
    int seen = 0;
    int largest = 0;
  };
  struct Lesson {
    std::map<int, Album> sides;
    double cells = 0;
    int confirmations = 0;
    int refutations = 0;
    int undone = 0;
  };

  void check(Lesson& lesson, Swatch swatch);
  void add(Lesson& lesson, Swatch swatch);
  void watch_light(const Swatch& floor);
  [[nodiscard]] Palette fit(ColorSet colors) const;

  Label floor_;
  TourOptions options_;
  Random random_;
  std::vector<Lesson> lessons_;  // By label; the first is the background's.
  Palette palette_;
  bool has_news_ = false;
  bool is_stale_ = false;
  std::optional<Rgb> usual_floor_;
  int strange_floors_ = 0;  // Frames in a row.
};

}  // namespace ocellus::tour
