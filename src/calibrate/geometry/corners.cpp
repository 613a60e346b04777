#include <algorithm>
#include <cmath>

#include "ocellus/field/pitch.hpp"
#include "overhead_fit.hpp"
#include "steps.hpp"

namespace ocellus {
namespace {

using Corners = std::array<Vec2, 4>;
using Anchors = std::array<Anchor, 4>;

Vec2 middle_of(const Corners& corners) {
  return (corners[0] + corners[1] + corners[2] + corners[3]) / 4;
}

// Counter-clockwise from above, starting with an edge that leads along x.
Corners corners_of(Vec2 pitch, FieldPart part) {
  const Vec2 low{part.x > 0 ? 0 : -pitch.x / 2, part.y > 0 ? 0 : -pitch.y / 2};
  const Vec2 high{part.x < 0 ? 0 : pitch.x / 2, part.y < 0 ? 0 : pitch.y / 2};
  return {{low, {high.x, low.y}, high, {low.x, high.y}}};
}

// In the same order, if they make a convex shape of some size.
std::optional<Corners> in_order(Corners pixels, bool flipped) {
  constexpr double kLeastArea = 400;
  const Vec2 middle = middle_of(pixels);
  const double sense = flipped ? 1 : -1;  // The image's y leads down.
  std::ranges::sort(pixels, {}, [&](Vec2 pixel) { return sense * angle_of(pixel - middle); });
  for (std::size_t i = 0; i < 4; ++i) {
    const Vec2 next = pixels[(i + 1) % 4];
    if (sense * cross(next - pixels[i], pixels[(i + 2) % 4] - next) < kLeastArea) return {};
  }
  return pixels;
}

// A camera that looks straight down, and shows the corners about where they are.
Camera rough_camera(const Corners& pixels, const Corners& places, Size size,
                    const GeometryAdvice& advice, bool flipped) {
  const Vec2 along = pixels[1] - pixels[0] + pixels[2] - pixels[3];
  const double metre = std::sqrt(std::abs(cross(pixels[2] - pixels[0], pixels[3] - pixels[1]) /
                                          cross(places[2] - places[0], places[3] - places[1])));
  const Vec2 x = along / norm(along);
  const Vec2 y = (flipped ? 1 : -1) * left_of(x);
  Camera camera{size, {}, {{}, {{x.x, y.x, 0}, {x.y, y.y, 0}, {0, 0, -1}}}};
  // The usual lens takes in about 70 degrees.
  double focal = advice.height ? *advice.height * metre : 0.7 * std::max(size.width, size.height);
  camera.optics = advice.optics.value_or(
      Unified{{focal, focal, {(size.width - 1) / 2.0, (size.height - 1) / 2.0}}});
  const Vec2 centre = pixel_of(camera.optics, {0, 0, 1}).value_or(Vec2{});
  focal = 10 * norm(pixel_of(camera.optics, {0.1, 0, 1}).value_or(Vec2{}) - centre);
  const Vec2 aside = (centre - middle_of(pixels)) / metre;
  const Vec2 foot = middle_of(places) + Vec2{dot(aside, x), dot(aside, y)};
  camera.mounting.position = {foot.x, foot.y, focal / metre};
  return camera;
}

struct CornerFit {
  Camera camera;
  Anchors anchors;
  double miss = 0;
};

// Of the four ways to match the corners, the shape rules out two and the x axis one more.
CornerFit fit_corners(Corners pixels, const Corners& places, Size size,
                      const GeometryAdvice& advice, const Freedom& freedom, bool flipped) {
  const double unit = pixel_unit(size);
  const std::optional<Forward> told = advice.overhead.x_towards;
  const Vec2 wanted = told ? way_of(*told) : Vec2{1, -0.3};
  std::vector<std::pair<double, CornerFit>> fits;
  for (int turn = 0; turn < 4; ++turn) {
    std::ranges::rotate(pixels, pixels.begin() + 1);
    CornerFit fit{rough_camera(pixels, places, size, advice, flipped)};
    for (std::size_t i = 0; i < 4; ++i) fit.anchors[i] = {pixels[i], places[i]};
    const double agreement = dot(x_in_image(fit.camera), wanted);
    // A steep tilt could explain any shape, so the shape is judged before there is one.
    const double misshapen = worst_miss(fit.camera, fit.anchors) / unit;
    fit.camera = fit_fixed(fit.camera, {fit.anchors, {}, nullptr, unit}, freedom, {1, 1, 1});
    fit.miss = worst_miss(fit.camera, fit.anchors);
    fits.emplace_back(told ? -agreement : misshapen - 2 * agreement, fit);
  }
  return std::ranges::min_element(fits, {}, [](const auto& each) { return each.first; })->second;
}

// The lens's distortion, if enough lines lie where the corners put them to show it.
std::optional<Camera> refined_by_lines(const CornerFit& fit, const LineEvidence& evidence,
                                       const Freedom& freedom) {
  constexpr double kLeastSupport = 0.3;
  constexpr double kMostMiss = 4;
  const LineMap lines(*evidence.field.lines);
  const FixedView view{fit.anchors, pooled(evidence), &lines, evidence.unit};
  const Camera camera = fit_fixed(fit.camera, view, freedom, {8, 5, 3, 2, 1, 0.7, 0.5});
  const auto on_lines = std::ranges::count_if(marks_of(camera, view.points), [&](const auto& mark) {
    return lines.match(mark).misfit < evidence.unit;
  });
  const bool sound = on_lines > kLeastSupport * view.points.size() &&
                     worst_miss(camera, fit.anchors) < kMostMiss * evidence.unit;
  return sound ? std::optional(camera) : std::nullopt;
}

}  // namespace

Result<GeometryLearning> learn_from_corners(const std::array<Vec2, 4>& given, Size size,
                                            const Field& field, const LineEvidence* evidence,
                                            const GeometryAdvice& advice) {
  constexpr double kMostMiss = 8;
  constexpr double kGuessError = 0.7;
  constexpr double kTapeError = 0.03;
  const std::optional<Vec2> pitch = pitch_of(field);
  if (!pitch) {
    return fail("no_size", "Corners need the field's size. Give it with --field-size.");
  }
  const bool flipped = determinant(advice.axes) < 0;
  const std::optional<Corners> pixels = in_order(given, flipped);
  if (!pixels) {
    return fail("bad_corners",
                "The four corners do not make a rectangle as a camera could see it. Give each as "
                "x,y in pixels.");
  }
  const Corners places = corners_of(*pitch, advice.overhead.part);
  const Freedom freedom{.optics = !advice.optics, .height = advice.optics || !advice.height};
  const CornerFit fit = fit_corners(*pixels, places, size, advice, freedom, flipped);
  const double unit = pixel_unit(size);
  const Vec2 sides = places[2] - places[0];
  if (!(fit.miss < kMostMiss * unit) || fit.camera.mounting.axes.z.z > -0.6) {
    return fail("bad_corners",
                "The corners are not those of a rectangle of {:.2f} by {:.2f} m seen from above. "
                "Check them, and --field-size, --part and --x-towards.",
                sides.x, sides.y);
  }

  const std::optional<Camera> refined =
      evidence != nullptr ? refined_by_lines(fit, *evidence, freedom) : std::nullopt;
  GeometryLearning learning{.camera = refined.value_or(fit.camera), .field = field};
  const Vec3 position = learning.camera.mounting.position;
  for (const Vec2 place : places) {
    learning.range = std::max(learning.range, norm(place - Vec2{position.x, position.y}));
  }
  learning.check.residual_px = std::max(worst_miss(learning.camera, fit.anchors), unit);
  learning.height_source = advice.optics   ? HeightSource::kLines
                           : advice.height ? HeightSource::kGiven
                                           : HeightSource::kGuess;
  const bool guessed = learning.height_source == HeightSource::kGuess;
  learning.height_error = (guessed ? kGuessError : kTapeError) * position.z;
  if (guessed) learning.problems.push_back(height_is_a_guess(position.z, View::kOverhead, false));
  if (!refined && !advice.optics) {
    learning.problems.push_back(
        {"corners_only",
         "The geometry rests on the four corners alone, so the lens is taken to bend no line. If "
         "the field's edges look curved, learn the lens first with 'ocellus camera calibrate'."});
  }
  return learning;
}

}  // namespace ocellus
