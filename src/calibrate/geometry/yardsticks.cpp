#include <algorithm>
#include <cmath>

#include "steps.hpp"

namespace ocellus {
namespace {

constexpr int kSamples = 15;  // Along each landmark or wall.

// What a frame shows along a straight path in space, at even steps of about a pixel.
class Walk {
 public:
  Walk(const RgbImage& image, int scale, const ColorTable& table, const Camera& camera, Vec3 from,
       Vec3 to) {
    constexpr double kMostSteps = 600;
    const std::optional<Vec2> first = camera.pixel(from);
    const std::optional<Vec2> middle = camera.pixel(0.5 * (from + to));
    if (!first || !middle) return;
    steps_ = std::min(2 * norm(*middle - *first) / scale, kMostSteps);
    for (int i = 0; i < steps_; ++i) {
      const std::optional<Vec2> pixel = camera.pixel(from + (i / steps_) * (to - from));
      if (!pixel || !(norm(*pixel) < kMaxImageSide)) return;
      const Vec2 place = (*pixel - (scale - 1) * Vec2{0.5, 0.5}) / scale;
      const int x = static_cast<int>(std::lrint(place.x));
      const int y = static_cast<int>(std::lrint(place.y));
      if (!image.size().contains(x, y)) return;
      const Rgb color = image(x, y);
      // Roughly linear light, in which blur leaves an edge where it is.
      colors_.push_back(
          {1.0 * color.r * color.r, 1.0 * color.g * color.g, 1.0 * color.b * color.b});
      labels_.push_back(table[color]);
    }
  }

  // The share of the path after which a colour that starts early gives way, to `next` if given.
  [[nodiscard]] std::optional<double> end_of(Label color, std::optional<Label> next = {}) const {
    constexpr int kBlur = 3;
    const auto first = std::ranges::find(labels_, color);
    const auto past = std::search_n(first, labels_.end(), kBlur, true, [&](Label label, bool) {
      return next ? label == *next : label != color;
    });
    const auto begin = static_cast<int>(first - labels_.begin());
    const auto end = static_cast<int>(past - labels_.begin());
    if (past == labels_.end() || end - begin <= kBlur || begin > end / 3) return std::nullopt;

    // The table's border may lie anywhere in the blur, so the blends are added up instead.
    const Vec3 outside = colors_[end + kBlur - 1];
    const Vec3 contrast = colors_[end - kBlur - 1] - outside;
    double steps = end - kBlur - 0.5;
    for (int i = end - kBlur; i < end + kBlur - 1; ++i) {
      steps +=
          std::clamp(dot(colors_[i] - outside, contrast) / (1 + dot(contrast, contrast)), 0.0, 1.0);
    }
    return steps / steps_;
  }

 private:
  double steps_ = 0;
  std::vector<Vec3> colors_;
  std::vector<Label> labels_;
};

struct Reading {
  double value;
  double weight = 1;
  double outward = 0;  // Pixels from the image's centre.
};

double weighted_median(std::vector<Reading> readings) {
  std::ranges::sort(readings, {}, &Reading::value);
  double left = 0;
  for (const Reading& reading : readings) left += reading.weight / 2;
  const auto found = std::ranges::find_if(
      readings, [&](const Reading& reading) { return (left -= reading.weight) <= 0; });
  return found == readings.end() ? readings.back().value : found->value;
}

// Adds `measure(image, table, pose, foot)` at places along a stretch of the field, for each located
// view.
template <class Measure>
void sight(const LineEvidence& evidence, const FrameStore& store, const ColorLearning& colors,
           const Solution& solution, const LineSegment& stretch, std::vector<Reading>& readings,
           const Measure& measure) {
  for (std::size_t view = 0; view < solution.poses.size(); ++view) {
    const std::optional<PoseFit>& fit = solution.poses[view];
    if (!fit) continue;
    const RgbImage& image = store.frames()[evidence.frames[view]].fine;
    const ColorTable& table = colors.palette_of(evidence.frames[view]).table;
    // Lines do not tell these two apart. From the wrong one, a landmark's colour is not there.
    for (const Pose& pose : {fit->pose, opposite(fit->pose)}) {
      for (int i = 0; i < kSamples; ++i) {
        const Vec2 foot =
            stretch.from + std::lerp(0.2, 0.8, i / (kSamples - 1.0)) * (stretch.to - stretch.from);
        if (const auto reading = measure(image, table, pose, foot)) {
          readings.push_back(*reading);
        }
      }
    }
  }
}

std::optional<Estimate> estimate_from(std::vector<Reading> readings, double least_error) {
  if (readings.size() <= kSamples) return std::nullopt;
  const double middle = weighted_median(readings);
  for (Reading& reading : readings) reading.value = std::abs(reading.value / middle - 1);
  const double spread = 1.5 * weighted_median(readings);
  // Readings of one thing in one frame share their errors.
  return Estimate{middle,
                  std::hypot(least_error, spread / std::sqrt(1.0 * readings.size() / kSamples))};
}

Vec3 above(Vec2 place, double height) { return {place.x, place.y, height}; }

}  // namespace

std::optional<Estimate> height_by_landmarks(const LineEvidence& evidence, const FrameStore& store,
                                            const ColorLearning& colors, const Solution& solution) {
  constexpr double kBuildError = 0.08;  // Goals have bars and roofs that descriptions leave out.
  const double height = solution.camera.mounting.position.z;
  const double range = range_of(evidence, solution);
  const Vec2 centre = std::get<FreeForm>(solution.camera.optics).centre;
  std::vector<Reading> heights;
  for (const Landmark& landmark : evidence.field.landmarks) {
    if (landmark.from == landmark.to || landmark.top <= landmark.bottom) continue;
    sight(evidence, store, colors, solution, {landmark.from, landmark.to}, heights,
          [&](const RgbImage& image, const ColorTable& table, const Pose& pose,
              Vec2 place) -> std::optional<Reading> {
            const Vec2 foot = pose.to_robot(place);
            const Walk up(image, store.fine_scale(), table, solution.camera, above(foot, 0),
                          above(foot, 1.3 * height));
            const double share = 1.3 * up.end_of(landmark.color).value_or(0);
            // Only rays near those that lines were seen along are known well enough.
            if (share == 0 || norm(foot) > 3 * range * (1 - share)) return std::nullopt;
            const std::optional<Vec2> top = solution.camera.pixel(above(foot, share * height));
            return Reading{landmark.top / share, 1, top ? norm(*top - centre) : 0};
          });
  }
  // The outermost may end at the mirror's rim, short of their tops.
  const double rim = heights.empty() ? 0 : std::ranges::max(heights, {}, &Reading::outward).outward;
  std::erase_if(heights, [&](const Reading& reading) { return reading.outward > 0.975 * rim; });
  return estimate_from(heights, kBuildError);
}

std::optional<Estimate> scale_by_walls(const LineEvidence& evidence, const FrameStore& store,
                                       const ColorLearning& colors, const Solution& solution) {
  constexpr double kNearest = 0.75;
  constexpr double kFarthest = 1.5;
  const Field& field = evidence.field;
  if (!field.walls || !field.floor.size) return std::nullopt;
  // The long sides, which goals do not hide.
  const Vec2 corner = *field.floor.size / 2;
  const Label wall = field.walls->color;
  std::vector<Reading> scales;
  sight(
      evidence, store, colors, solution, {{-corner.x, corner.y}, corner}, scales,
      [&](const RgbImage& image, const ColorTable& table, const Pose& pose,
          Vec2 place) -> std::optional<Reading> {
        if (pose.position.y < 0) return std::nullopt;
        const double from = std::max(kNearest, pose.position.y / corner.y);
        const auto at = [&](double share) {
          return above(pose.to_robot({place.x, share * corner.y}), 0);
        };
        const Walk out(image, store.fine_scale(), table, solution.camera, at(from), at(kFarthest));
        const std::optional<double> end = out.end_of(field.floor.color, wall);
        if (!end) return std::nullopt;
        // A near wall's foot is placed far better, and glossy walls mirror the floor less there.
        const double share = std::lerp(from, kFarthest, *end);
        return Reading{1 / share, 1 / std::pow(norm(at(1) - solution.camera.mounting.position), 4)};
      });
  return estimate_from(scales, 0.02);
}

}  // namespace ocellus
