// A chessboard looks the same after a half turn about any corner, whatever the blur, the exposure
// or the gamma. So the picture is straightened around a corner, and shifted until that holds.

#include "corner.hpp"

#include <array>
#include <cstdlib>

#include "ocellus/core/least_squares.hpp"

namespace ocellus::board {
namespace {

/// Squares narrower than this, in pixels, are lost in the blur.
constexpr double kNarrowest = 2.5;

/// Tiny squares are looked at with their neighbours, to this many pixels.
constexpr double kLeastReachPx = 3.5;

/// How closely a corner is looked at.
struct Scrutiny {
  double square_px;     ///< The level is the coarsest at which a square is still this wide.
  double reach;         ///< In squares. Outer ones are often cut short, so it stays under a half.
  int most_samples;     ///< From the corner outwards.
  double close_enough;  ///< A step of under this many samples is the last.
  double fade_damping;  ///< Holds back the allowance for uneven light, which can mislead from afar.
};
constexpr Scrutiny kQuick{9, 0.45, 8, 0.1, 10};
constexpr Scrutiny kExact{32, 0.45, 14, 0.005, 0.04};
constexpr Scrutiny kClose{32, 0.2, 7, 0.005, 0.04};

/// The straightened surroundings of a corner, slightly smoothed. Samples are about a pixel apart.
class Patch {
 public:
  Patch(const Pyramid& pyramid, const Warp& warp, const Scrutiny& scrutiny) : warp_(warp) {
    const Size frame = pyramid.front().size();
    const Vec2 room{std::min(warp.pixel.x, frame.width - 1 - warp.pixel.x),
                    std::min(warp.pixel.y, frame.height - 1 - warp.pixel.y)};
    const double width = std::min({warp.width(), 2 * room.x, 2 * room.y});
    while (level_ + 1 < std::ssize(pyramid) && width >= scrutiny.square_px * (2 << level_)) {
      ++level_;
    }
    image_ = &pyramid[level_];
    const double pixel = 1 << level_;
    const Vec2 lengths = Vec2{norm(warp.du), norm(warp.dv)} / pixel;

    const double squares = std::clamp(kLeastReachPx * pixel / warp.width(), scrutiny.reach, 0.8);
    Vec2 reach{std::min(squares, scrutiny.most_samples / lengths.x),
               std::min(squares, scrutiny.most_samples / lengths.y)};
    const Vec2 extent{reach.x * std::abs(warp.du.x) + reach.y * std::abs(warp.dv.x),
                      reach.x * std::abs(warp.du.y) + reach.y * std::abs(warp.dv.y)};
    reach = std::clamp(std::min(room.x / extent.x, room.y / extent.y), 0.0, 1.0) * reach;
    usable_ = std::min(reach.x * lengths.x, reach.y * lengths.y) >= 1.8;
    across_ = std::clamp<int>(std::lround(reach.x * lengths.x), 3, scrutiny.most_samples);
    down_ = std::clamp<int>(std::lround(reach.y * lengths.y), 3, scrutiny.most_samples);
    step_ = {reach.x / across_, reach.y / down_};
  }

  [[nodiscard]] bool usable() const { return usable_; }
  [[nodiscard]] Vec2 centre() const { return warp_.pixel; }

  /// The centre's move, in squares.
  [[nodiscard]] Vec2 travelled() const { return travelled_; }

  /// Moves the centre by so many samples.
  void shift(Vec2 samples) {
    const Vec2 squares{samples.x * step_.x, samples.y * step_.y};
    warp_.pixel = warp_.pixel + squares.x * warp_.du + squares.y * warp_.dv;
    travelled_ = travelled_ + squares;
  }

  void read() {
    const double shrink = 1.0 / (1 << level_);
    const Vec2 centre = to_level(warp_.pixel, level_);
    std::array<float, kSide> line;
    for (int j = -down_ - 1; j <= down_ + 1; ++j) {
      const double v = j * step_.y;
      const Vec2 start = centre + shrink * v * (warp_.dv + v / 2 * warp_.dvv);
      const Vec2 along = shrink * step_.x * (warp_.du + v * warp_.duv);
      const Vec2 bend = shrink * step_.x * step_.x / 2 * warp_.duu;
      for (int i = -across_ - 1; i <= across_ + 1; ++i) {
        line[kMiddle + i] = sample(*image_, start + i * (along + i * bend));
      }
      for (int i = kMiddle - across_; i <= kMiddle + across_; ++i) {
        values_[kMiddle + j + 1][i] = (line[i - 1] + 2 * line[i] + line[i + 1]) / 16;
      }
    }
    // Rows were stored one too low, so that each sum can replace a row that is no longer needed.
    for (int j = kMiddle - down_; j <= kMiddle + down_; ++j) {
      for (int i = kMiddle - across_; i <= kMiddle + across_; ++i) {
        values_[j][i] += 2 * values_[j + 1][i] + values_[j + 2][i];
      }
    }
  }

  [[nodiscard]] double at(int i, int j) const { return values_[kMiddle + j][kMiddle + i]; }
  [[nodiscard]] Vec2 slope(int i, int j) const {
    return {(at(i + 1, j) - at(i - 1, j)) / 2, (at(i, j + 1) - at(i, j - 1)) / 2};
  }

  /// Calls `visit(i, j, weight)` for one of each pair of opposite samples.
  template <class Visit>
  void for_each_pair(const Visit& visit) const {
    for (int j = 0; j < down_; ++j) {
      const double row_weight = 1 - 1.0 * j * j / (down_ * down_);
      const double taper = row_weight / (across_ * across_);
      for (int i = j == 0 ? 1 : 1 - across_; i < across_; ++i) {
        visit(i, j, row_weight - taper * i * i);
      }
    }
  }

 private:
  static constexpr int kMiddle = kExact.most_samples + 1;
  static constexpr int kSide = 2 * kMiddle + 1;

  Warp warp_;
  const Gray* image_ = nullptr;
  int level_ = 0;
  int across_ = 0;
  int down_ = 0;
  Vec2 step_;
  Vec2 travelled_;
  bool usable_ = false;
  std::array<std::array<float, kSide>, kSide + 1> values_;
};

/// How much a patch looks like a corner.
struct Likeness {
  double contrast = 0;     ///< Negative if its first quadrant is dark.
  double correlation = 0;  ///< With an ideal corner.
  double lopsided = 0;     ///< The RMS difference between opposite sides, over the contrast.
  double stripiness = 0;   ///< 0 where edges follow both axes, and 1 where all run one other way.
};

/// A weighted mean.
struct Mean {
  double sum = 0;
  double weights = 0;

  void add(double value, double weight) {
    sum += weight * value;
    weights += weight;
  }
  [[nodiscard]] double operator()() const { return sum / weights; }
};

Likeness likeness_of(const Patch& patch) {
  Mean level;
  Mean square;
  Mean checker;
  Mean odd;
  Mean aligned;
  patch.for_each_pair([&](int i, int j, double taper) {
    const double near = patch.at(i, j);
    const double far = patch.at(-i, -j);
    // Samples on the edges are neither light nor dark.
    const double weight = taper * std::min({std::abs(i), j, 3});
    level.add((near + far) / 2, weight);
    square.add((near * near + far * far) / 2, weight);
    checker.add(i > 0 ? near + far : -near - far, weight);
    odd.add((near - far) * (near - far), taper);
    const Vec2 slope = patch.slope(i, j) - patch.slope(-i, -j);
    const double steepness = dot(slope, slope) + 1e-9;
    aligned.add(2 * slope.x * slope.y / steepness, taper * steepness);
  });
  const double contrast = std::abs(checker()) + 1e-9;
  const double deviation = std::sqrt(std::max(square() - level() * level(), 1e-6));
  return {checker(), contrast / 2 / deviation, std::sqrt(odd()) / contrast, std::abs(aligned())};
}

/// The shift, in samples, that makes a patch most nearly symmetric. It allows for light that fades
/// across the patch, but warily: on a blurred corner that looks just like a shift.
std::optional<Vec2> step_to_symmetry(const Patch& patch, double fade_damping, RobustLoss loss) {
  NormalEquations equations({.shared = 4});
  double fade_weight = 0;
  patch.for_each_pair([&](int i, int j, double taper) {
    const double difference = patch.at(i, j) - patch.at(-i, -j);
    const Vec2 slope = patch.slope(i, j) - patch.slope(-i, -j);
    const Vec2 fade = (patch.at(i, j) + patch.at(-i, -j)) * Vec2{1.0 * i, 1.0 * j};
    equations.add(difference, taper * loss.weight(difference),
                  std::array{slope.x, slope.y, fade.x, fade.y});
    fade_weight += fade_damping * taper * dot(fade, fade) / 2;
  });
  equations.add(0, fade_weight, std::array{0.0, 0.0, 1.0, 0.0});
  equations.add(0, fade_weight, std::array{0.0, 0.0, 0.0, 1.0});
  const auto step = equations.solve(0);
  return step ? std::optional(Vec2{step->shared[0], step->shared[1]}) : std::nullopt;
}

/// Moves a patch to its centre of symmetry, unless that is over `farthest` squares away.
bool settle(Patch& patch, const Scrutiny& scrutiny, double farthest, RobustLoss loss) {
  constexpr int kMostSteps = 12;
  constexpr double kLongestStep = 2;
  if (!patch.usable()) return false;
  for (int steps = 0; steps < kMostSteps; ++steps) {
    patch.read();
    const auto step = step_to_symmetry(patch, scrutiny.fade_damping, loss);
    if (!step) return false;
    const double length = norm(*step);
    patch.shift(kLongestStep / std::max(length, kLongestStep) * *step);
    if (norm(patch.travelled()) > farthest) return false;
    if (length < scrutiny.close_enough) break;
  }
  return true;
}

}  // namespace

std::optional<Warp> warp_around(Vec2 place, FunctionRef<std::optional<Vec2>(Vec2)> pixel_at) {
  constexpr double kStep = 0.25;
  std::array<Vec2, 9> pixels;
  for (int i = 0; i < 9; ++i) {
    const std::div_t cell = std::div(i, 3);
    const auto pixel = pixel_at(place + kStep * Vec2{cell.rem - 1.0, cell.quot - 1.0});
    if (!pixel || !std::isfinite(pixel->x + pixel->y)) return std::nullopt;
    pixels[i] = *pixel;
  }
  const auto [nw, north, ne, west, centre, east, sw, south, se] = pixels;
  return Warp{.pixel = centre,
              .du = (east - west) / (2 * kStep),
              .dv = (south - north) / (2 * kStep),
              .duu = (east + west - 2 * centre) / (kStep * kStep),
              .duv = (nw + se - ne - sw) / (4 * kStep * kStep),
              .dvv = (north + south - 2 * centre) / (kStep * kStep)};
}

std::optional<BoardCorner> probe(const Pyramid& pyramid, int col, int row, const Warp& expected,
                                 const Standard& standard) {
  constexpr double kFaintest = 2;
  if (expected.width() < kNarrowest) return std::nullopt;
  Patch patch(pyramid, expected, kQuick);
  if (!settle(patch, kQuick, standard.farthest, {.scale = 1e3})) return std::nullopt;
  const Likeness likeness = likeness_of(patch);
  const double contrast = (col + row) % 2 == 0 ? likeness.contrast : -likeness.contrast;
  const bool passes = contrast >= kFaintest && likeness.stripiness <= standard.most_stripiness &&
                      likeness.correlation >= standard.least_correlation &&
                      likeness.lopsided <= standard.most_lopsided;
  if (!passes) return std::nullopt;
  return BoardCorner{col, row, patch.centre(), contrast};
}

void pinpoint(const Pyramid& pyramid, Warp shape, BoardCorner& corner) {
  if (shape.width() < kNarrowest) return;
  shape.pixel = corner.pixel;
  // What differs much between opposite sides is a finger, a glint or a shadow's edge. It counts for
  // little, and a closer look may avoid it altogether.
  constexpr double kClean = 0.08;
  const RobustLoss loss{1 + 0.2 * corner.contrast};
  double lopsided = HUGE_VAL;
  for (const Scrutiny& scrutiny : {kExact, kClose}) {
    Patch patch(pyramid, shape, scrutiny);
    if (!settle(patch, scrutiny, 0.25, loss)) continue;
    const double found = likeness_of(patch).lopsided;
    if (found > 0.7 * lopsided) break;
    corner.pixel = patch.centre();
    lopsided = found;
    if (lopsided < kClean) break;
  }
}

}  // namespace ocellus::board
