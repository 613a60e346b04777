#include "ocellus/vision/line_scanner.hpp"

#include <algorithm>
#include <cmath>

#include "ocellus/core/pixel_rows.hpp"

namespace ocellus {
namespace {

constexpr int kLevel = 64;          // One grey level, in the units of a track's samples.
constexpr double kFaintest = 0.08;  // Against the usual contrast.
constexpr int kAside = 2;           // Samples from a track to the two that confirm its lines.

int weigh(Rgb pixel, const std::array<int, 3>& by) {
  return by[0] * pixel.r + by[1] * pixel.g + by[2] * pixel.b;
}
int weigh(Yuv pixel, const std::array<int, 3>& by) {
  return by[0] * pixel.y + by[1] * pixel.u + by[2] * pixel.v;
}

std::array<double, 3> difference(Rgb to, Rgb from) {
  return {1.0 * to.r - from.r, 1.0 * to.g - from.g, 1.0 * to.b - from.b};
}

double dot(const std::array<double, 3>& a, const std::array<double, 3>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

}  // namespace

/// A rise and a fall along a track, in samples.
struct LineScanner::Ridge {
  int first_foot;
  int last_foot;
  double centre;
  double width;
  int contrast;  // With the higher foot.
};

Vec2 LineScanner::Track::at(double offset) const {
  return is_row ? Vec2{begin + offset, 1.0 * level} : Vec2{1.0 * level, begin + offset};
}

LineScanner::LineScanner(const Palette& palette, Label floor, Label line, const Mask& hidden)
    : hidden_(hidden), floor_(floor), line_(line) {
  use(palette);
}

void LineScanner::use(const Palette& palette) {
  table_ = &palette.table;
  towards_line_ = difference(palette.find(line_)->typical, palette.find(floor_)->typical);
  usual_contrast_ = std::max(1.0, std::sqrt(dot(towards_line_, towards_line_)));
  for (double& channel : towards_line_) channel /= usual_contrast_;
}

std::span<const LinePoint> LineScanner::scan(const ImageView& frame, const FloorOutline& outline,
                                             int count) {
  // Lines in a larger frame are as much wider, so more samples would only add noise.
  constexpr double kMostSamples = 1.3e6;
  points_.clear();
  points_.reserve(kMostPerTrack * count);
  frame_ = frame;
  const int longer_side = std::max(frame.size.width, frame.size.height);
  step_ = static_cast<int>(
      std::ceil(std::sqrt(1.0 * frame.size.width * frame.size.height / kMostSamples)));
  widest_ = std::max(8, longer_side / (10 * step_));
  levels_.reserve(longer_side);
  beside_.reserve(longer_side);
  if (outline.empty() || count == 0) return points_;
  weigh_channels();
  measure_grain(outline, count);

  const int spacing = std::max(2 * step_, static_cast<int>(2 * outline.radius() / count));
  for (const bool is_row : {true, false}) {
    for (int level = spacing / 2; level < longer_side; level += spacing) {
      if (const std::optional<Track> track = track_over(outline, is_row, level)) follow(*track);
    }
  }
  return points_;
}

void LineScanner::weigh_channels() {
  std::array<double, 3> weights = towards_line_;
  if (rows::visit(frame_.format,
                  []<class Row>(std::type_identity<Row>) { return rows::kIsYuv<Row>; })) {
    constexpr int kNudge = 50;
    const YuvDecoder decode(frame_.range);
    const auto effect = [&](Yuv nudged) {
      return dot(towards_line_, difference(decode(nudged), decode(Yuv{128, 128, 128}))) / kNudge;
    };
    weights = {effect({128 + kNudge, 128, 128}), effect({128, 128 + kNudge, 128}),
               effect({128, 128, 128 + kNudge})};
  }
  for (int i = 0; i < 3; ++i) weights_[i] = static_cast<int>(std::lrint(kLevel * weights[i]));
}

std::optional<LineScanner::Track> LineScanner::track_over(const FloorOutline& outline, bool is_row,
                                                          int level) const {
  const int breadth = is_row ? frame_.size.height : frame_.size.width;
  if (level < kAside * step_ || level >= breadth - kAside * step_) return std::nullopt;
  const auto [begin, end] = is_row ? outline.row_span(level, outline.tolerance())
                                   : outline.column_span(level, outline.tolerance());
  const int count = (end - begin) / step_;
  if (count < 8) return std::nullopt;
  return Track{is_row, level, begin, count};
}

void LineScanner::read(const Track& track, std::vector<int>& levels) const {
  levels.resize(track.count);
  rows::visit(frame_.format, [&]<class Row>(std::type_identity<Row>) {
    // Copies, which writing to `levels` cannot change.
    const ImageView frame = frame_;
    const std::array<int, 3> weights = weights_;
    const int step = step_;
    const int level = track.level;
    int place = track.begin - step;
    if (track.is_row) {
      const Row row(frame, level);
      for (int& sample : levels) sample = weigh(row[place += step], weights);
    } else {
      for (int& sample : levels) sample = weigh(Row(frame, place += step)[level], weights);
    }
  });
}

void LineScanner::measure_grain(const FloorOutline& outline, int count) {
  constexpr int kRows = 5;
  constexpr double kLeastEdge = 5 * kLevel;
  constexpr int kThoroughCount = 40;
  const auto [top, bottom] = std::ranges::minmax(outline.corners(), {}, &Vec2::y);
  std::array<int, 32 * kRows> edges{};
  std::size_t taken = 0;
  for (int i = 1; i <= kRows; ++i) {
    const auto track =
        track_over(outline, true, static_cast<int>(std::lerp(top.y, bottom.y, i / (kRows + 1.0))));
    if (!track) continue;
    for (int k = 0; k < 32; ++k) {
      const int place = track->begin + step_ * (k * (track->count - 3) / 32);
      if ((*table_)[rgb_at(frame_, place, track->level)] != floor_) continue;
      read({true, track->level, place, 3}, levels_);
      edges[taken++] = std::abs(levels_[2] - levels_[0]);
    }
  }
  const std::span<int> measured(edges.data(), std::max<std::size_t>(taken, 1));
  std::ranges::nth_element(measured, measured.begin() + std::ssize(measured) / 2);
  // A quick look needs only the plain lines, and the faint ones take most of the time.
  const double times_grain = count < kThoroughCount ? 5 : 3;
  least_edge_ = static_cast<int>(std::max({kLeastEdge, kFaintest * kLevel * usual_contrast_,
                                           times_grain * measured[measured.size() / 2]}));
}

void LineScanner::follow(const Track& track) {
  read(track, levels_);
  const std::span<const int> levels = levels_;
  const int least_edge = least_edge_;
  for (int i = 2; i + 2 < track.count; ++i) {
    const int drop = levels[i - 1] - levels[i + 1];
    if (drop < least_edge || drop < levels[i] - levels[i + 2]) continue;
    const std::optional<Ridge> ridge = ridge_before(levels, i);
    if (!ridge) continue;
    i = std::max(i, ridge->last_foot);
    // Blur explains a faint line only if it is thin. A wide faint band is glare or worn carpet.
    const double strength = ridge->contrast / (kLevel * usual_contrast_);
    if (strength < kFaintest + 0.3 * std::clamp((ridge->width - 2) / 6, 0.0, 1.0)) continue;

    // Noise and the carpet's pile do not go straight on.
    const std::optional<Ridge> before = ridge_beside(track, *ridge, -1);
    const std::optional<Ridge> after = before ? ridge_beside(track, *ridge, 1) : std::nullopt;
    if (!before || !after) continue;
    const double slope = (after->centre - before->centre) / (2 * kAside);
    const double bend = before->centre + after->centre - 2 * ridge->centre;
    // A line that is steeper than this is crossed more squarely by the other tracks.
    if (std::abs(slope) > 1.1 || std::abs(bend) > 1 + 0.1 * ridge->width) continue;
    if (!is_paint_on_floor(track, *ridge, slope)) continue;

    const double stretch = std::sqrt(1 + slope * slope);
    const Vec2 along = track.is_row ? Vec2{slope, 1} : Vec2{1, slope};
    points_.push_back({track.at(step_ * (ridge->centre + bend / 3)), along / stretch,
                       step_ * (before->width + ridge->width + after->width) / (3 * stretch),
                       strength});
  }
}

std::optional<LineScanner::Ridge> LineScanner::ridge_before(std::span<const int> levels,
                                                            int fall) const {
  const int last = static_cast<int>(levels.size()) - 1;
  const int flat = least_edge_ / 6;
  const auto foot_from = [&](int place, int way) {
    while (place > 0 && place < last && levels[place + way] < levels[place] - flat) place += way;
    return place;
  };
  int peak = fall;
  while (peak > 0 && levels[peak - 1] > levels[peak]) --peak;
  const int last_foot = foot_from(fall + 1, 1);

  // The floor may be much darker on one side, as it is beside a wall.
  const int off_top =
      levels[peak] - std::max(least_edge_ * 3 / 4, (levels[peak] - levels[last_foot]) / 4);
  const int farthest = std::max(0, fall - widest_);
  int rise = peak;
  for (; rise > farthest && levels[rise] > off_top; --rise) {
    if (levels[rise] > levels[peak]) peak = rise;
  }
  if (levels[rise] > off_top) return std::nullopt;
  const int first_foot = foot_from(rise, -1);
  const int contrast = levels[peak] - std::max(levels[first_foot], levels[last_foot]);
  if (contrast < least_edge_ * 3 / 4) return std::nullopt;

  const int half = levels[peak] - contrast / 2;
  const auto edge_from = [&](int foot, int way) {
    while (levels[foot + way] < half) foot += way;
    return foot +
           way * static_cast<double>(half - levels[foot]) / (levels[foot + way] - levels[foot]);
  };
  const double begin = edge_from(first_foot, 1);
  const double end = edge_from(last_foot, -1);
  return Ridge{first_foot, last_foot, (begin + end) / 2, end - begin, contrast};
}

// The same ridge on the next track to one side. Its centre is counted along `track`.
std::optional<LineScanner::Ridge> LineScanner::ridge_beside(const Track& track, const Ridge& ridge,
                                                            int side) {
  constexpr int kSlack = kAside + 1;
  const int first = std::max(0, ridge.first_foot - kSlack - 1);
  const int count = std::min(track.count, ridge.last_foot + kSlack + 2) - first;
  read({track.is_row, track.level + side * kAside * step_, track.begin + first * step_, count},
       beside_);
  const int expected = static_cast<int>(std::lrint(ridge.centre + ridge.width / 2)) - first;
  int fall = 0;
  int steepest = 0;
  for (int i = std::max(1, expected - kSlack); i <= std::min(count - 2, expected + kSlack); ++i) {
    if (const int drop = beside_[i - 1] - beside_[i + 1]; drop > steepest) {
      fall = i;
      steepest = drop;
    }
  }
  std::optional<Ridge> found = fall > 0 ? ridge_before(beside_, fall) : std::nullopt;
  if (!found || 2 * found->contrast < ridge.contrast || found->contrast > 2 * ridge.contrast ||
      std::abs(found->width - ridge.width) > 1.5 + 0.25 * ridge.width) {
    return std::nullopt;
  }
  found->centre += first;
  return found;
}

bool LineScanner::is_paint_on_floor(const Track& track, const Ridge& ridge, double slope) const {
  constexpr double kLeastCosine = 0.8;
  const auto pixel_at = [&](double sample, int side) {
    Track beside = track;
    beside.level += side * kAside * step_;
    const Vec2 at =
        beside.at(step_ * std::clamp(sample + side * kAside * slope, 0.0, track.count - 1.0));
    return std::pair(static_cast<int>(std::lrint(at.x)), static_cast<int>(std::lrint(at.y)));
  };
  const auto color_at = [&](double sample, int side) {
    const auto [x, y] = pixel_at(sample, side);
    return rgb_at(frame_, x, y);
  };
  constexpr std::array kSides{0, -1, 1};
  for (const int foot : {ridge.first_foot, ridge.last_foot}) {
    const auto is_floor = [&](int side) { return (*table_)[color_at(foot, side)] == floor_; };
    const auto [x, y] = pixel_at(foot, 0);
    if (std::ranges::none_of(kSides, is_floor) || (!hidden_.empty() && hidden_(x, y) != 0)) {
      return false;
    }
  }

  // A ball or a cable stands out from the floor too, but in another direction.
  std::array<double, 3> lean{};
  for (const int side : kSides) {
    const Rgb paint = color_at(ridge.centre, side);
    for (const int foot : {ridge.first_foot, ridge.last_foot}) {
      std::ranges::transform(lean, difference(paint, color_at(foot, side)), lean.begin(),
                             std::plus{});
    }
  }
  return dot(lean, towards_line_) > kLeastCosine * std::sqrt(dot(lean, lean));
}

}  // namespace ocellus
