#include "checks.hpp"

#include <algorithm>

#include "completion.hpp"

namespace ocellus::board {
namespace {

constexpr std::size_t kFewestViews = 3;
constexpr std::size_t kAmpleViews = 8;

/// Radians between the two boards that are least alike.
constexpr double kLeastTilt = 0.14;

// Errors, as a share of a square's width.
constexpr double kPoorFit = 0.03;
constexpr double kNoFit = 0.08;

// How far pixels may be from their rays, as a share of the frame's diagonal.
constexpr double kDoubtful = 0.004;
constexpr double kUndetermined = 0.02;

/// A fit can hide errors of this size in the corners, however well it seems to do.
constexpr double kBestRmsPx = 0.1;

constexpr double kLeastCoverage = 0.4;
constexpr double kLeastTravel = 0.2;

constexpr std::string_view kHowToShow =
    "Take ten or more pictures with the board near, in all parts of the frame, and tilted by about "
    "30 degrees in different directions";

/// A shot's span, the same way round as `given`.
BoardSize size_of(const Shot& shot, BoardSize given) {
  const Box span = solid_span_of(shot.corners);
  const auto [fewer, more] = std::minmax({span.width(), span.height()});
  return given.cols >= given.rows ? BoardSize{more, fewer} : BoardSize{fewer, more};
}

/// The commonest span, or the largest of those that are as common.
BoardSize usual_size(std::span<const Shot> shots, BoardSize given) {
  std::vector<BoardSize> sizes;
  for (const Shot& shot : shots) sizes.push_back(size_of(shot, given));
  return std::ranges::max(sizes, {}, [&](BoardSize size) {
    return std::pair(std::ranges::count(sizes, size), size.corners());
  });
}

std::size_t count_fitting(std::span<const Shot> shots, BoardSize size) {
  return std::ranges::count_if(
      shots, [&](const Shot& shot) { return fits(solid_span_of(shot.corners), size); });
}

double tilt_between(const Bundle& bundle) {
  double least_cosine = 1;
  for (const Shot& a : bundle.shots) {
    for (const Shot& b : bundle.shots) {
      least_cosine = std::min(least_cosine, std::abs(dot(a.pose.axes.z, b.pose.axes.z)));
    }
  }
  return std::acos(least_cosine);
}

/// How far the board ever is from where it was first, as a share of its width.
double travel_of(const Bundle& bundle) {
  std::vector<Outline> outlines(bundle.shots.size());
  double travel = 0;
  for (std::size_t i = 0; i < outlines.size(); ++i) {
    outlines[i].include(bundle.shots[i].corners);
    travel = std::max(travel, outlines.front().distance_to(outlines[i]));
  }
  return travel;
}

/// The ellipse leaves out the corners of the frame, where a mirror or a fisheye shows nothing.
double coverage_of(const Bundle& bundle, Size size) {
  constexpr int kSteps = 20;
  Outline outline;
  for (const Shot& shot : bundle.shots) outline.include(shot.corners);
  int points = 0;
  int covered = 0;
  for (int j = -kSteps; j <= kSteps; ++j) {
    for (int i = -kSteps; i <= kSteps; ++i) {
      if (i * i + j * j > kSteps * kSteps) continue;
      ++points;
      covered += outline.contains(
          Vec2{1.0 * size.width * (i + kSteps), 1.0 * size.height * (j + kSteps)} / (2 * kSteps));
    }
  }
  return 1.0 * covered / points;
}

Result<> check_errors(const Bundle& bundle, BoardCalibration& result) {
  constexpr std::string_view kCauses =
      "Check that the board is flat and its squares are square, that the pictures are sharp, and "
      "that all come from one camera at one zoom and focus. For a cone or a hand-formed mirror, "
      "'ocellus calibrate' learns the shape from the field's lines";
  std::vector<double> squares;
  squares.reserve(bundle.shots.size());
  for (const Shot& shot : bundle.shots) squares.push_back(square_px_of(result.optics, shot));
  const double square = median_of(squares);
  if (!(result.rms_px < std::max(1.0, kNoFit * square))) {
    return fail("no_fit", "no model fits the corners: the best misses them by {:.1f} px. {}",
                result.rms_px, kCauses);
  }
  if (result.rms_px > std::max(0.7, kPoorFit * square)) {
    result.problems.push_back(
        {"poor_fit",
         fmt::format("The model misses the corners by {:.1f} px. {}.", result.rms_px, kCauses)});
  }
  return {};
}

Result<> check_determined(const Bundle& bundle, BoardCalibration& result) {
  if (tilt_between(bundle) < kLeastTilt) {
    return fail("undetermined",
                "the board faces the same way in every view, so the focal length cannot be told "
                "from its distance. {}",
                kHowToShow);
  }
  const double doubt_px =
      leeway_of(bundle) * std::max(result.rms_px, kBestRmsPx) / std::numbers::sqrt2;
  const double diagonal = std::hypot(result.size.width, result.size.height);
  if (!(doubt_px < kUndetermined * diagonal)) {
    return fail("undetermined",
                "very different models fit these views equally well: the board is too small in "
                "them, or they are too much alike. {}",
                kHowToShow);
  }
  if (doubt_px > kDoubtful * diagonal) {
    result.problems.push_back(
        {"uncertain", fmt::format("The views leave the model uncertain by about {:.0f} px. {}.",
                                  doubt_px, kHowToShow)});
  }
  return {};
}

}  // namespace

Result<> check_count(const Album& album, std::size_t views) {
  if (views >= kFewestViews) return {};
  const std::vector<Page>& pages = album.pages();
  if (std::ranges::none_of(pages, &Page::has_board)) {
    return fail(
        "no_board",
        "no chessboard was found in {}. It should be sharp, with squares at least 6 pixels "
        "wide, and with no markers inside them",
        pages.size() == 1 ? pages.front().name : fmt::format("the {} images", pages.size()));
  }
  constexpr int kMostNamed = 10;
  std::string reasons;
  int dropped = 0;
  std::size_t repeats = 0;
  for (const Page& page : pages) {
    if (!page.dropped) continue;
    repeats += page.dropped->code == "repeat";
    if (++dropped <= kMostNamed) {
      reasons += fmt::format("\n  {}: {}", page.name, page.dropped->message);
    }
  }
  if (dropped > kMostNamed) reasons += fmt::format("\n  and {} more", dropped - kMostNamed);
  if (views + repeats >= kFewestViews) {
    return fail("same_views",
                "the views are identical or nearly so: at least {} must differ, and these make "
                "only {}. Move the board between pictures. {}{}",
                kFewestViews, views, kHowToShow, reasons);
  }
  return fail("too_few_views",
              "too few views of the board: at least {} are needed, and {} can be used. {}{}",
              kFewestViews, views, kHowToShow, reasons);
}

Result<> check_board(const Album& album, std::span<const Shot> shots, BoardSize given) {
  std::vector<Shot> larger;
  std::ranges::copy_if(shots, std::back_inserter(larger),
                       [&](const Shot& shot) { return !fits(solid_span_of(shot.corners), given); });
  if (2 * larger.size() <= shots.size()) return {};
  const BoardSize seen = usual_size(larger, given);
  const auto example =
      std::ranges::find(larger, seen, [&](const Shot& shot) { return size_of(shot, given); });
  return fail(
      "wrong_board",
      "{0} shows a pattern of {1}x{2} inner corners, not {3}x{4}. If that is the board, count the "
      "points where four squares meet, and try --board {1}x{2}",
      album.pages()[example->view].name, seen.cols, seen.rows, given.cols, given.rows);
}

BoardSize true_size(std::span<const Shot> shots, BoardSize given, std::vector<Problem>& problems) {
  const auto is_borne_out = [&](BoardSize size, std::size_t times) {
    const std::size_t whole = std::ranges::count_if(shots, [&](const Shot& shot) {
      return size_of(shot, given) == size && shot.corners.size() > 0.8 * size.corners();
    });
    return whole >= times && count_fitting(shots, size) >= 0.9 * shots.size();
  };
  const BoardSize inner{given.cols - 1, given.rows - 1};
  const bool is_squares = is_borne_out(inner, 2);
  const BoardSize seen = is_squares ? inner : usual_size(shots, given);
  if (!is_squares && (seen == given || !is_borne_out(seen, shots.size() / 2 + 1))) return given;
  problems.push_back(
      {is_squares ? "board_in_squares" : "smaller_board",
       fmt::format(
           "{0}x{1} {2}: the views show {3}x{4} inner corners, where four squares meet. That "
           "size was used; give --board {3}x{4} next time.",
           given.cols, given.rows,
           is_squares ? "counts the board's squares" : "is not the board's size", seen.cols,
           seen.rows)});
  return seen;
}

Result<> check_fit(const Bundle& bundle, BoardCalibration& result) {
  result.coverage = coverage_of(bundle, result.size);
  if (result.coverage < kLeastCoverage && travel_of(bundle) < kLeastTravel) {
    return fail("same_views",
                "the views are nearly identical: the board stays in one place, and covers only "
                "{:.0f}% of the frame. {}",
                100 * result.coverage, kHowToShow);
  }
  if (result.coverage < kLeastCoverage) {
    result.problems.push_back(
        {"low_coverage",
         fmt::format(
             "The boards cover only {:.0f}% of the frame, and the model is a guess elsewhere. "
             "Add pictures with the board at every edge of the view.",
             100 * result.coverage)});
  }
  if (bundle.shots.size() < kAmpleViews) {
    result.problems.push_back({"few_views", fmt::format("Only {} views were used. {}.",
                                                        bundle.shots.size(), kHowToShow)});
  }
  const std::size_t misfits = std::ranges::count_if(
      result.dropped, [](const DroppedView& view) { return view.reason.code == "misfit"; });
  if (3 * misfits > bundle.shots.size()) {
    result.problems.push_back(
        {"many_misfits", fmt::format("{} of {} views disagree with the others. Check that all come "
                                     "from one camera, and that the right ones were used.",
                                     misfits, misfits + bundle.shots.size())});
  }
  return check_errors(bundle, result).and_then([&] { return check_determined(bundle, result); });
}

}  // namespace ocellus::board
