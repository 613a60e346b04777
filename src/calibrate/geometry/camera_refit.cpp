#include "ocellus/calibrate/camera_refit.hpp"

#include <cmath>
#include <numbers>

#include "line_fit.hpp"
#include "ocellus/optics/parameters.hpp"

namespace ocellus {
namespace {

// Shares of the line points.
constexpr double kLeastSupport = 0.5;
constexpr double kClearGain = 0.05;

constexpr Freedom kKnocked{.height = false, .shape = false};

// Every second view, from `first` on.
LineEvidence half_of(const RefitTask& task, std::size_t first, std::size_t points) {
  LineEvidence evidence{task.field, {}, {}, pixel_unit(task.calibrated.size), serial_executor()};
  for (std::size_t i = first; i < task.views.size(); i += 2) {
    evidence.views.push_back(thinned(task.views[i], points));
  }
  return evidence;
}

double support_of(const LineEvidence& evidence, const Camera& camera) {
  Solution solution{camera, Layout(*evidence.field.lines)};
  locate_views(evidence, evidence.unit, solution);
  return solution.support(evidence.views);
}

// A tilt does much what a shift of the centre does, so a fit that is far off can trade one for the
// other and end nearly right. Hence the centre is held at first, and tried in several places.
Solution first_solution(const RefitTask& task) {
  constexpr double kGoodSupport = 0.93;
  constexpr double kCostOfUnit = 0.003;
  constexpr int kAround = 6;
  const LineEvidence sample = half_of(task, 0, 80);
  const RigShift shift = task.shift.value_or(RigShift{});
  const Vec2 centre = centre_of(task.in_use.optics) + shift.by;
  const double zoom =
      1 + 2 * shift.outward / std::min(task.in_use.size.width, task.in_use.size.height);
  Solution best{task.calibrated, Layout(*task.field.lines)};
  double most = 0;
  const auto attempt = [&](Vec2 aside, double larger) {
    if (most > kGoodSupport) return;
    Solution trial{task.calibrated, best.layout};
    move_in_image(trial.camera.optics, centre + aside - centre_of(trial.camera.optics),
                  larger * zoom);
    settle(sample, {{.optics = false, .height = false}}, {5}, trial);
    settle(sample, {kKnocked}, {2.5}, trial);
    const double strayed = norm(centre_of(trial.camera.optics) - centre) / sample.unit;
    if (const double score = trial.support(sample.views) - kCostOfUnit * strayed; score > most) {
      most = score;
      best = std::move(trial);
    }
  };
  for (const double larger : {1.0, 1.04, 0.96}) attempt({}, larger);
  for (int i = 0; i < kAround; ++i) {
    attempt(16 * sample.unit * towards(2 * std::numbers::pi * i / kAround), 1);
  }
  return best;
}

// The body stays under the camera, and the rim goes with the mirror's centre.
Mask moved_mask(const RefitTask& task, const Camera& camera) {
  const Camera& before = task.calibrated;
  const Vec2 centre = centre_of(camera.optics);
  const Vec2 at_rim = centre - centre_of(before.optics);
  const Vec3 foot{before.mounting.position.x, before.mounting.position.y, 0};
  const std::optional<Vec2> from = before.pixel(foot);
  const std::optional<Vec2> to = camera.pixel(foot);
  const Vec2 at_body = from && to ? *to - *from : at_rim;
  const auto [width, height] = task.hidden.size();
  const double radius = std::min(width, height) / 2.0;
  Mask hidden(task.hidden.size());
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const Vec2 pixel{1.0 * x, 1.0 * y};
      const Vec2 away = pixel - centre;
      const double out = std::min(1.0, dot(away, away) / (radius * radius));
      const Vec2 was = pixel - at_body - out * (at_rim - at_body);
      hidden(x, y) = task.hidden(std::clamp<int>(std::lround(was.x), 0, width - 1),
                                 std::clamp<int>(std::lround(was.y), 0, height - 1));
    }
  }
  return hidden;
}

}  // namespace

Refit refit_camera(const RefitTask& task) {
  constexpr std::size_t kPoints = 250;
  Solution solution = first_solution(task);
  const LineEvidence fitted = half_of(task, 0, kPoints);
  settle(fitted, {kKnocked}, {1.5}, solution);
  polish(fitted, {kKnocked}, solution);

  const LineEvidence left_out = half_of(task, 1, kPoints);
  const double before = support_of(left_out, task.in_use);
  const double after =
      check_optics(solution.camera.optics) ? support_of(left_out, solution.camera) : 0;
  // With no other witness, it must explain much of what the camera in use does not.
  const double least_gain =
      task.shift ? 0 : std::clamp((1 - before) / 2, kClearGain, 3 * kClearGain);
  if (after < std::max(kLeastSupport, before + least_gain)) {
    return {before < kLeastSupport ? Refit::Verdict::kNoFit : Refit::Verdict::kHolds};
  }
  return {Refit::Verdict::kRefitted, solution.camera, moved_mask(task, solution.camera)};
}

}  // namespace ocellus
