#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ocellus/core/statistics.hpp"
#include "steps.hpp"

namespace ocellus {
namespace {

constexpr const char* kCheckTheField =
    "Check --field against the real one: 'ocellus field show NAME' prints a file to correct.";

// Whether lines of both directions lie far apart in the frame, as a lens's eight unknowns need.
bool spans_floor(std::span<const Inlier> inliers, Size frame) {
  return std::ranges::all_of(std::array{Vec2{1, 0}, Vec2{0, 1}}, [&](Vec2 axis) {
    std::vector<double> places;
    double pixel = 0;
    for (const Inlier& inlier : inliers) {
      if (std::abs(dot(inlier.match.normal, axis)) < 0.9) continue;
      places.push_back(dot(inlier.place, axis));
      pixel += inlier.match.pixel;
    }
    const double spread = quantile(places, 0.95) - quantile(places, 0.05);
    return places.size() >= 20 &&
           spread * places.size() / pixel > 0.3 * std::min(frame.width, frame.height);
  });
}

Result<> check_coverage(const LineEvidence& evidence, View view, const Solution& solution) {
  constexpr int kSectors = 12;
  const std::vector<Inlier> inliers = inliers_of(evidence, solution);
  const double width = solution.camera.size.width;
  std::array<int, kSectors> counts{};
  for (const Inlier& inlier : inliers) {
    const double share = view == View::kMirror
                             ? angle_of(inlier.mark.at) / (2 * std::numbers::pi) + 0.5
                             : inlier.point->pixel.x / width;
    ++counts[std::clamp(static_cast<int>(share * kSectors), 0, kSectors - 1)];
  }
  const auto covered = std::ranges::count_if(counts, [](int count) { return count >= 8; });
  if (view == View::kMirror && covered < 9) {
    return fail(
        "poor_coverage",
        "Lines cover only {} degrees of the mirror. Save more frames, with the robot nearer "
        "to the field's middle and turned other ways.",
        covered * 360 / kSectors);
  }
  if (view == View::kForward && covered < 7) {
    return fail("poor_coverage",
                "Lines cover only {}% of the frame's width. Save more frames, with lines and their "
                "corners all over the picture.",
                covered * 100 / kSectors);
  }
  if (view == View::kOverhead && !spans_floor(inliers, solution.camera.size)) {
    return fail(
        "poor_coverage",
        "Too few of the field's lines show to fix the camera. Clear the field, and bring its "
        "boundary into the picture.");
  }
  return {};
}

}  // namespace

Problem lines_do_not_fit() {
  return {"wrong_field",
          fmt::format("The lines in the frames do not match the field's. {} If it is "
                      "right, save frames that show more of the lines and their corners.",
                      kCheckTheField)};
}

Problem lines_fit_twice() {
  return {
      "poor_coverage",
      "The lines in view fit the field in more than one way. Save more frames, from other places "
      "and with more of the lines and their corners in view."};
}

Problem height_is_a_guess(double height, View view, bool of_mirror) {
  return {"needs_height",
          fmt::format("The frames do not show how high the camera is, so {:.2g} m is a guess. That "
                      "does not affect the floor, but it does a {} position. Measure from the "
                      "floor to the {}, and give it with --height.",
                      height, view == View::kOverhead ? "robot's or a ball's" : "ball's",
                      of_mirror ? "mirror's middle" : "lens")};
}

std::optional<double> wrong_line_width(const LineEvidence& evidence, const Camera& camera,
                                       double tolerated) {
  struct Width {
    double pixels;
    double pixel;  // Metres.
  };
  std::vector<Width> widths;
  std::vector<double> all;
  for (const LineView& view : evidence.views) {
    for (const LinePoint& point : view) {
      all.push_back(point.width);
      if (const auto mark = floor_mark(camera, point.pixel, point.along))
        widths.push_back({point.width, mark->pixel()});
    }
  }
  const std::optional<double> described = evidence.field.lines->width;
  if (!described || widths.empty()) return std::nullopt;
  // The lines nearest to the camera show their width, and the farthest only the blur.
  std::ranges::sort(widths, {}, &Width::pixel);
  const double blur = std::min(quantile(all, 0.2), 3 * evidence.unit);
  std::vector<double> most;
  std::vector<double> least;
  for (const auto& [pixels, pixel] : std::span(widths).first(1 + widths.size() / 4)) {
    most.push_back(pixels * pixel);
    least.push_back(std::sqrt(std::max(0.0, pixels * pixels - blur * blur)) * pixel);
  }
  // Where lines are much wider than the blur, taking it out can be trusted both ways.
  const double sharp = median(least);
  const double widest = sharp > 0.7 * median(most) ? sharp : median(most);
  const bool wrong = widest < *described / tolerated || sharp > *described * tolerated;
  return wrong ? std::optional(widest) : std::nullopt;
}

double width_odds(const LineEvidence& evidence, const Camera& camera) {
  constexpr double kUsual = 1.1;
  const std::optional<double> width = wrong_line_width(evidence, camera, kUsual);
  if (!width) return 1;
  return 1 - std::min(0.2, 0.4 * (std::abs(std::log(*width / *evidence.field.lines->width)) -
                                  std::log(kUsual)));
}

Result<Field> field_as_found(const LineEvidence& evidence, const Solution& measured,
                             bool by_walls) {
  constexpr double kSameShape = 0.025;
  constexpr double kSameField = 0.145;
  if (measured.support(evidence.views) < 0.65) return fail(lines_do_not_fit());
  const Vec2 described = LineMap(*evidence.field.lines).corner();
  Field field = measured.layout.applied_to(evidence.field);
  const Vec2 found = LineMap(*field.lines).corner();
  const Vec2 growth{std::log(found.x / described.x), std::log(found.y / described.y)};
  if (!by_walls && std::abs(growth.x - growth.y) > kSameShape) {
    return fail("wrong_field",
                "The lines are {:.2f} times as long as they are wide, and are described as {:.2f} "
                "times. {}",
                found.x / found.y, described.x / described.y, kCheckTheField);
  }
  if (std::max(std::abs(growth.x), std::abs(growth.y)) > kSameField) {
    return fail("wrong_field",
                "Going by the walls, the lines span {:.2f} by {:.2f} m, and are described as "
                "{:.2f} by {:.2f} m. {}",
                2 * found.x, 2 * found.y, 2 * described.x, 2 * described.y, kCheckTheField);
  }
  return field;
}

Problem walls_elsewhere(const Field& field, double scale) {
  const double width = field.floor.size.value_or(Vec2{}).y;
  return {"walls_elsewhere",
          fmt::format(
              "Going by the lines, the side walls are {:.2f} m apart, and they are described as "
              "{:.2f} m. If it is the lines that are wrong, so is every distance, by {:.0f}%. {}",
              width / scale, width, 100 * std::abs(1 / scale - 1), kCheckTheField)};
}

Problem lines_other_width(double described, double found) {
  return {
      "odd_line_width",
      fmt::format(
          "The lines seem {:.0f} mm wide, and are described as {:.0f} mm. If they are not, the "
          "field's size is wrong, and so is every distance, by {:.0f}%. {}",
          1000 * found, 1000 * described, 100 * std::abs(found / described - 1), kCheckTheField)};
}

Problem lines_moved(const Lines& described, const Lines& found) {
  const std::vector<Layout::Place> before = Layout(described).places;
  const std::vector<Layout::Place> after = Layout(found).places;
  std::vector<std::string> moves;
  for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    if (std::abs(after[i].described - before[i].described) <
        0.005 * norm(LineMap(described).corner())) {
      continue;
    }
    moves.push_back(fmt::format("{} = {:.2f} m is at {:.2f}", before[i].is_x ? 'x' : 'y',
                                before[i].described, after[i].described));
  }
  return {
      "lines_moved",
      fmt::format("The lines are not where the field's description has them: {}, each side of the "
                  "centre. The profile keeps them as measured. Check them with a tape, and correct "
                  "the field file.",
                  fmt::join(moves, "; "))};
}

Result<> check_solution(const LineEvidence& evidence, View view, const Solution& solution,
                        const Trials& trials) {
  constexpr double kLeastSupport = 0.55;
  constexpr double kMostResidual = 2;
  const auto located = std::ranges::count_if(trials.check.frames, &GeometryCheck::Frame::located);
  if (located < 3 || trials.support < kLeastSupport ||
      trials.check.residual_px > kMostResidual * evidence.unit) {
    return fail(lines_do_not_fit());
  }
  // A lens would explain a mirror too, but with left and right exchanged.
  if (view == View::kForward && solution.camera.mounting.axes.z.z < -0.97) {
    return fail(
        "wrong_view",
        "The camera was taken to look forward, but it looks straight down. Give --view mirror, "
        "with --flipped if it is a lens on the robot, or --view overhead.");
  }
  if (view == View::kForward && located < 5) {
    return fail("few_lines",
                "Only {} frames show lines from different places, and a forward camera needs five. "
                "Save about fifteen, all over the field.",
                located);
  }
  if (const std::optional<double> width = wrong_line_width(evidence, solution.camera)) {
    return fail("wrong_field",
                "On a field of the size described, the lines would be {:.0f} mm wide, and they are "
                "described as {:.0f} mm. Either the size or the lines' width is wrong. {}",
                1000 * *width, 1000 * evidence.field.lines->width.value_or(0), kCheckTheField);
  }
  return check_coverage(evidence, view, solution);
}

}  // namespace ocellus
