#include "ocellus/calibrate/geometry_learning.hpp"

#include <algorithm>
#include <cmath>

#include "ocellus/core/statistics.hpp"
#include "overhead_fit.hpp"
#include "steps.hpp"

namespace ocellus {
namespace {

// How far dents may turn a ray, in radians.
constexpr std::array kDents{0.001, 0.004, 0.016};

class GeometryLearner {
 public:
  GeometryLearner(LineEvidence evidence, const FrameStore& store, const ColorLearning& colors,
                  const GeometryAdvice& advice)
      : evidence_(std::move(evidence)),
        store_(store),
        colors_(colors),
        advice_(advice),
        mirror_(colors.view == View::kMirror && !advice.optics),
        // A mirror's profile can make up for any height.
        freedom_{.optics = !advice.optics, .height = !mirror_} {}

  Result<GeometryLearning> learn() {
    Result<Solution> solution = first_solution();
    if (!solution) return fail(solution.error());
    if (mirror_) allow_ripples(std::get<FreeForm>(solution->camera.optics));
    settle(evidence_, {freedom_}, {1.5, 1}, *solution);
    if (Result<> measured = measure_field(*solution); !measured) return fail(measured.error());
    if (Result<> height = find_height(*solution); !height) return fail(height.error());
    const Trials trials = mirror_ ? choose_dents(*solution) : try_out(*solution, freedom_);
    if (Result<> sound = check_solution(evidence_, colors_.view, *solution, trials); !sound) {
      return fail(sound.error());
    }

    doubt_scale(*solution);
    learning_.field = evidence_.field;
    learning_.fixtures = evidence_.fixtures;
    learning_.check = trials.check;
    learning_.range = range_of(evidence_, *solution);
    if (colors_.view == View::kOverhead) {
      const Result<Camera> camera = hang_over_field(*solution);
      if (!camera) return fail(camera.error());
      learning_.camera = *camera;
    } else {
      learning_.camera =
          on_robot(solution->camera, advice_.axes, store_, colors_, evidence_.field.floor.color);
    }
    return std::move(learning_);
  }

 private:
  // Each part of the view has had a pose of its own so far, but all share one.
  [[nodiscard]] Result<Camera> hang_over_field(const Solution& solution) const {
    const LineMap lines(*evidence_.field.lines);
    return over_field(solution, evidence_.field, store_, advice_.overhead)
        .map([&](const Camera& camera) {
          const FixedView view{{}, pooled(evidence_), &lines, evidence_.unit};
          return fit_fixed(camera, view, freedom_, {0.7, 0.4, 0.25});
        });
  }

  // Robots on larger fields are taller, but not in proportion.
  [[nodiscard]] double usual_height() const {
    return 0.2 * std::sqrt(norm(LineMap(*evidence_.field.lines).corner()) / 1.2);
  }

  [[nodiscard]] Result<Solution> first_solution() const {
    constexpr std::size_t kPoints = 120;
    constexpr double kGoodSupport = 0.8;
    constexpr double kClearLead = 0.015;
    LineEvidence sample = evidence_;
    for (LineView& view : sample.views) view = thinned(view, kPoints);
    const std::vector<Camera> shapes =
        square_up(evidence_, starting_cameras(evidence_, store_.full_size(), colors_, advice_),
                  {.optics = freedom_.optics, .height = false, .stiffness = 2});
    struct Attempt {
      Solution solution;
      double support;
      double range;
    };
    std::vector<Attempt> attempts;
    for (const Camera& shape : shapes) {
      for (const Camera& camera : at_likely_scales(sample, shape, colors_.view)) {
        Solution solution{
            mirror_ ? at_height(camera, advice_.height.value_or(usual_height())) : camera,
            Layout(*evidence_.field.lines)};
        settle(sample, {freedom_}, {3, 2, 1.3}, solution);
        const double support = solution.support(sample.views) * width_odds(sample, solution.camera);
        const double range = usual_range(sample, solution.camera);
        attempts.push_back({std::move(solution), support, range});
      }
      std::ranges::stable_sort(attempts, std::greater{}, &Attempt::support);
      if (!attempts.empty() && attempts.front().support > kGoodSupport) break;
    }
    if (attempts.empty()) return fail(lines_do_not_fit());
    const Attempt& best = attempts.front();
    const bool rivalled = std::ranges::any_of(attempts, [&](const Attempt& other) {
      return other.support > best.support - kClearLead &&
             std::abs(std::log(other.range / best.range)) > 0.15;
    });
    if (rivalled) return fail(best.support > kGoodSupport ? lines_fit_twice() : lines_do_not_fit());
    return best.solution;
  }

  // Home fields are taped by hand, and some to older rules. Believing the description would bend
  // the camera to fit it.
  Result<> measure_field(Solution& solution) {
    if (advice_.overhead.field_size) return {};
    const FieldSurvey survey = survey_field(evidence_, store_, colors_, solution, freedom_);
    learning_.scale_error = survey.scale_error;
    if (survey.problem) learning_.problems.push_back(*survey.problem);
    if (!survey.measured) return {};
    Result<Field> found = field_as_found(evidence_, *survey.measured, survey.by_walls);
    if (!found) return fail(found.error());
    learning_.problems.push_back(lines_moved(*evidence_.field.lines, *found->lines));
    evidence_.field = *std::move(found);
    solution = {survey.measured->camera, Layout(*evidence_.field.lines)};
    if (mirror_) smooth_dents(std::get<FreeForm>(solution.camera.optics));
    settle(evidence_, {freedom_}, {3, 1.5, 1}, solution);
    return {};
  }

  void doubt_scale(const Solution& solution) {
    constexpr double kLooseError = 0.08;
    if (scale_is_loose(evidence_, solution, freedom_)) {
      learning_.scale_error = std::max(learning_.scale_error, kLooseError);
      learning_.problems.push_back(
          {"loose_scale",
           "Few frames show two parallel lines, so distances rest on the lines' width and may be "
           "off by a "
           "tenth. Add frames from the middle of the field, or from beside a penalty area."});
    }
    // Lines of another width are more often other tape than a field of another size.
    const std::optional<double> found = wrong_line_width(evidence_, solution.camera, 1.22);
    if (!found) return;
    const double described = *evidence_.field.lines->width;
    learning_.problems.push_back(lines_other_width(described, *found));
    learning_.scale_error = std::max(learning_.scale_error, std::abs(*found / described - 1) / 2);
  }

  // What the frames alone say of the height.
  [[nodiscard]] std::optional<Estimate> seen_height(Solution& solution) const {
    constexpr double kUseful = 0.15;
    if (mirror_) return height_by_landmarks(evidence_, store_, colors_, solution);
    // Twice the formal error, which takes the lens's model to be exact.
    const double error =
        2 * adjust(evidence_, {freedom_, false, {evidence_.unit, evidence_.unit}, 0}, solution);
    return error < kUseful ? std::optional(Estimate{solution.camera.mounting.position.z, error})
                           : std::nullopt;
  }

  Result<> find_height(Solution& solution) {
    const double guess_error = mirror_ ? 0.35 : 0.7;
    constexpr double kTapeError = 0.03;
    const double fitted = solution.camera.mounting.position.z;
    const std::optional<Estimate> seen = seen_height(solution);
    Estimate height = seen.value_or(Estimate{fitted, guess_error});
    learning_.height_source = mirror_ ? HeightSource::kLandmarks : HeightSource::kLines;
    if (advice_.height) {
      if (seen && std::abs(std::log(*advice_.height / seen->value)) > 0.2 + 3 * seen->error) {
        return fail(
            "wrong_height",
            "The camera's height is given as {:.3g} m, but the frames put it at about {:.2g} m. "
            "Give --height in metres from the floor, and check the field's size.",
            *advice_.height, seen->value);
      }
      // A tape cannot find a lens's viewpoint as exactly as lines can.
      if (!seen || seen->error > kTapeError) {
        height = {*advice_.height, kTapeError};
        learning_.height_source = HeightSource::kGiven;
      }
    } else if (!seen) {
      learning_.height_source = HeightSource::kGuess;
      learning_.problems.push_back(height_is_a_guess(fitted, colors_.view, mirror_));
    }
    learning_.height_error = height.error * height.value;
    if (height.value == fitted) return {};
    if (freedom_.optics) solution.camera = at_height(solution.camera, height.value);
    solution.camera.mounting.position.z = height.value;
    freedom_.height = false;
    settle(evidence_, {freedom_}, {3, 1.5, 1}, solution);
    return {};
  }

  [[nodiscard]] Trials try_out(Solution& solution, const Freedom& freedom) const {
    settle(evidence_, {freedom}, {1}, solution);
    const double scatter = polish(evidence_, {freedom}, solution);
    return leave_out(evidence_, solution,
                     {freedom, false, tolerance_for(scatter, evidence_.unit), 3});
  }

  // Lets the mirror be ever less round, for as long as views that are left out gain by it.
  Trials choose_dents(Solution& solution) {
    constexpr double kPerfect = 0.985;
    Trials best = try_out(solution, freedom_);
    Solution dented = solution;
    allow_dents(std::get<FreeForm>(dented.camera.optics));
    for (const double depth : kDents) {
      if (best.support > kPerfect) break;
      Freedom freedom = freedom_;
      freedom.dents = depth;
      settle(evidence_, {freedom}, {2}, dented);
      const Trials trials = try_out(dented, freedom);
      if (trials.support < best.support - 0.005) break;
      if (trials.support < best.support + 0.002) continue;
      best = trials;
      solution = dented;
      freedom_ = freedom;
    }
    return best;
  }

  LineEvidence evidence_;
  const FrameStore& store_;
  const ColorLearning& colors_;
  const GeometryAdvice& advice_;
  bool mirror_;  // And of a shape that is not known.
  Freedom freedom_;
  GeometryLearning learning_;
};

bool has_boundary(const Field& field) {
  const Vec2 corner = LineMap(*field.lines).corner();
  return std::ranges::any_of(field.lines->segments, [&](const LineSegment& line) {
    return std::abs(line.from.y + line.to.y) > 1.99 * corner.y;
  });
}

// Where walls bound the play, a boundary is often painted all the same, or their tops pass for one.
LineEvidence with_boundary(LineEvidence evidence) {
  const auto [x, y] = LineMap(*evidence.field.lines).corner();
  std::vector<LineSegment>& lines = evidence.field.lines->segments;
  lines.insert(lines.end(),
               {{{-x, -y}, {x, -y}}, {{-x, y}, {x, y}}, {{-x, -y}, {-x, y}}, {{x, -y}, {x, y}}});
  return evidence;
}

// Walls' tops are nearer to the camera than the floor is, and then the true lines fit better alone.
Camera without_boundary(const GeometryLearning& bounded, const LineEvidence& evidence,
                        const GeometryAdvice& advice) {
  constexpr double kClearGain = 0.6;
  const LineMap lines(*evidence.field.lines);
  // A goal line runs along a wall's foot, and would draw that wall's top to itself.
  LineView inner = pooled(evidence);
  std::erase_if(inner, [&, limit = 0.96 * lines.corner()](const LinePoint& point) {
    const std::optional<Vec2> place = bounded.camera.floor_point(point.pixel);
    return !place || std::abs(place->x) > limit.x || std::abs(place->y) > limit.y;
  });
  const FixedView view{{}, std::move(inner), &lines, evidence.unit};
  const auto scatter = [&](const Camera& camera) {
    std::vector<double> misses;
    for (const FloorMark& mark : marks_of(camera, view.points)) {
      const LineMatch match = lines.match(mark);
      if (match.misfit < 2 * view.unit) misses.push_back(match.distance_px);
    }
    return quantile(misses, 0.75);
  };
  const Freedom freedom{.optics = !advice.optics,
                        .height = bounded.height_source != HeightSource::kGiven};
  const Camera alone = fit_fixed(bounded.camera, view, freedom, {1, 0.7, 0.4, 0.25});
  return scatter(alone) < kClearGain * scatter(bounded.camera) ? alone : bounded.camera;
}

}  // namespace

Result<GeometryLearning> learn_geometry(const FrameStore& store, const Field& field,
                                        const ColorLearning& colors, const GeometryAdvice& advice,
                                        Executor& executor) {
  Result<LineEvidence> evidence = gather_evidence(store, field, colors, executor);
  const auto from_lines = [&](const LineEvidence& lines) {
    return GeometryLearner(lines, store, colors, advice).learn();
  };
  if (colors.view != View::kOverhead) return evidence.and_then(from_lines);

  // A tape measure or the robots tell a field's size better than lines do that are thinner than the
  // blur, or of whatever tape a lab had.
  if (evidence && (advice.overhead.field_size || field.markers != Markers::kNone)) {
    evidence->field.lines->width.reset();
  }
  Result<GeometryLearning> learning =
      advice.corners ? learn_from_corners(*advice.corners, store.full_size(), field,
                                          evidence ? &*evidence : nullptr, advice)
                     : evidence.and_then(from_lines);
  if (!learning && !advice.corners && evidence && !has_boundary(field)) {
    if (auto bounded = from_lines(with_boundary(*evidence))) {
      learning = std::move(bounded);
      learning->field = field;
      learning->camera = without_boundary(*learning, *evidence, advice);
    }
  }
  if (!learning) return learning;
  if (field.lines) learning->field.lines->width = field.lines->width;
  check_scale_by_robots(store, colors, *learning);
  return learning;
}

double line_support(const FrameStore& store, const Field& field, const ColorLearning& colors,
                    const Camera& camera, Executor& executor) {
  if (!has_layout(field)) return 0;
  const LineEvidence evidence{field,
                              find_line_views(store, field, colors, executor),
                              {},
                              pixel_unit(camera.size),
                              executor};
  Solution solution{camera, Layout(*field.lines)};
  locate_views(evidence, evidence.unit, solution);
  return solution.support(evidence.views);
}

}  // namespace ocellus
