#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "ocellus/color/palette.hpp"
#include "ocellus/vision/floor_outline.hpp"

namespace ocellus {

/// A place in the image on the middle of a painted line.
struct LinePoint {
  Vec2 pixel;
  Vec2 along;           ///< The line's direction, of length 1.
  double width = 0;     ///< Pixels, with the blur.
  double strength = 1;  ///< Its contrast with the floor, against the usual one.
};

/// The pixels of a frame that stand for one of a 640 by 480 frame, where lines are placed.
[[nodiscard]] inline double pixel_unit(Size frame) {
  return std::max(0.7, std::sqrt(frame.width / 640.0 * frame.height / 480.0));
}

/// Finds where lines cross a grid of rows and columns, to a fraction of a pixel. It goes by
/// contrast with the floor, so it follows lines that are too faint for the colour table.
class LineScanner {
 public:
  /// Both classes must be in the palette. The palette and the mask must outlive the scanner.
  LineScanner(const Palette& palette, Label floor, Label line, const Mask& hidden);

  /// Goes on under another light.
  void use(const Palette& palette);

  /// Looks along about `count` rows and as many columns of the floor. With few, it passes over the
  /// faintest lines. Results last until the next call.
  std::span<const LinePoint> scan(const ImageView& frame, const FloorOutline& outline, int count);

  /// Room is kept for this many points for each of `count`, which only clutter exceeds.
  static constexpr std::size_t kMostPerTrack = 40;

 private:
  struct Ridge;

  /// A row or a column, whose samples are `step_` pixels apart.
  struct Track {
    bool is_row;
    int level;  // The row's y, or the column's x.
    int begin;
    int count;

    [[nodiscard]] Vec2 at(double offset) const;
  };

  void weigh_channels();
  [[nodiscard]] std::optional<Track> track_over(const FloorOutline& outline, bool is_row,
                                                int level) const;
  void read(const Track& track, std::vector<int>& levels) const;
  void measure_grain(const FloorOutline& outline, int count);
  void follow(const Track& track);
  [[nodiscard]] std::optional<Ridge> ridge_before(std::span<const int> levels, int fall) const;
  [[nodiscard]] std::optional<Ridge> ridge_beside(const Track& track, const Ridge& ridge, int side);
  [[nodiscard]] bool is_paint_on_floor(const Track& track, const Ridge& ridge, double slope) const;

  const ColorTable* table_ = nullptr;
  const Mask& hidden_;
  Label floor_;
  Label line_;
  std::array<double, 3> towards_line_{};  // In RGB, of length 1.
  double usual_contrast_ = 0;

  ImageView frame_;
  std::array<int, 3> weights_{};  // The same direction, in the frame's own channels.
  int step_ = 1;
  int widest_ = 0;
  int least_edge_ = 0;
  std::vector<int> levels_;
  std::vector<int> beside_;
  std::vector<LinePoint> points_;
};

}  // namespace ocellus
