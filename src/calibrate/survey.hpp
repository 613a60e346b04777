#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "ocellus/calibrate/frame_store.hpp"
#include "ocellus/core/executor.hpp"
#include "ocellus/vision/surroundings.hpp"
#include "ocellus/vision/target.hpp"
#include "paint.hpp"

namespace ocellus {

/// Marks a pixel that is no sample of anything: the blurred rim of an object, say.
inline constexpr Label kDoubtful = 255;
/// Marks one that has the lines' colour, but is no ridge: a line with no floor beyond it, say.
inline constexpr Label kLikeLine = 254;

inline constexpr std::array<std::array<int, 2>, 4> kNeighbours{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

/// A marker or a ball, seen from above.
struct NamedSpot {
  Label label = kUnknown;
  double area = 0;  ///< In the stored frame.
  Rgb color;
  std::vector<Rgb> samples;
};

/// One frame, and what calibration has made of it so far.
struct Sketch {
  const StoredFrame* frame = nullptr;
  Plane<std::uint32_t> swatch;  ///< Each pixel's index into `Survey::swatches`.
  Plane<Shade> cells;           ///< A coarse copy, in which noise and texture have averaged out.

  Mask ground;  ///< The cells that are plain floor.
  LabelImage labels;
  FloorOutline outline;

  std::vector<NamedSpot> spots;
  Mask spotted;  ///< Their pixels, which teach nothing else.
};

/// The frames under study, and what is known of them all. Each stage of calibration adds to it.
struct Survey {
  /// The frames must outlive it.
  Survey(std::span<const StoredFrame* const> frames, int frame_scale, const Field& described,
         std::vector<Expectation> expectations, Executor& workers);

  /// A fresh survey of some of its frames.
  [[nodiscard]] Survey restarted_on(std::span<const int> frames) const;

  const Field& field;
  std::vector<Expectation> expected;  ///< By label.
  Executor& executor;
  Size size;         ///< Of the stored frames.
  int scale;         ///< The pixels of a full frame along one of theirs.
  int cell_size;     ///< In their pixels.
  Balance exposure;  ///< A first guess, made before anything is recognised.

  /// Every colour that occurs. A guess is tried on these, not on every pixel.
  std::vector<Rgb> swatches;
  std::vector<Sketch> sketches;

  View view = View::kMirror;
  bool moved = false;  ///< The frames were taken from clearly different places.
  Mask hidden;
  std::vector<std::optional<Rgb>> typical;  ///< By label, for the classes that were found.
  /// Classes whose objects had the colour of another class, each with that class.
  std::vector<std::array<Label, 2>> lost_to;

  [[nodiscard]] Label floor() const { return field.floor.color; }
  [[nodiscard]] Label line() const { return field.lines ? field.lines->color : floor(); }
  [[nodiscard]] Label wall() const { return field.walls ? field.walls->color : kUnknown; }
  [[nodiscard]] bool shows_markers() const {
    return view == View::kOverhead && field.markers != Markers::kNone;
  }
  /// A marker is as round as a ball, so without a hint only `find_markers` can tell them apart.
  [[nodiscard]] bool is_left_to_spots(const Target& target) const {
    return field.markers != Markers::kNone && expected[target.color].hinted().empty();
  }
  [[nodiscard]] Balance balance() const;
  [[nodiscard]] Size cell_grid() const { return sketches.front().cells.size(); }
  [[nodiscard]] Vec2 centre_of_cell(int x, int y) const;

  /// The cell that a pixel lies in.
  template <class Cells>
  [[nodiscard]] auto& cell_at(Cells& cells, int x, int y) const {
    return cells(std::min(x / cell_size, cells.width() - 1),
                 std::min(y / cell_size, cells.height() - 1));
  }

  /// The swatch that is most like a colour.
  [[nodiscard]] std::size_t swatch_near(Rgb color) const;

  /// Runs in parallel.
  void for_each_sketch(FunctionRef<void(Sketch&, int index)> task);

  /// Gives each pixel the label of its swatch, or `kUnknown` where it is hidden.
  void paint(const Sketch& sketch, std::span<const Label> by_swatch, LabelImage& labels) const;

  /// Traces the floor in a label image of one frame.
  void trace(const LabelImage& labels, FloorOutline& outline) const;

  /// Sets `typical` from the pixels that have the label, if there are any.
  void note_typical(Label label);
};

/// Calls `visit(x, y)` for every `stride`-th pixel at most `margin` beyond the outline.
template <class Visit>
void for_each_within(const FloorOutline& outline, Size size, double margin, int stride,
                     Visit visit) {
  for (int y = 0; y < size.height; y += stride) {
    const auto [begin, end] = outline.row_span(y, margin);
    for (int x = begin; x < end; x += stride) visit(x, y);
  }
}

/// Calls `visit(x, y)` for every place in a grid.
template <class Visit>
void for_each_place(Size size, Visit visit) {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) visit(x, y);
  }
}

}  // namespace ocellus
