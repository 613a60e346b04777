#include "ocellus/drive/learn.hpp"

#include "correction_fit.hpp"
#include "correlation.hpp"
#include "follower.hpp"
#include "ocellus/core/numbers.hpp"
#include "stretch.hpp"

namespace ocellus {
namespace {

Result<> check_logs(std::span<const DriveLog> logs) {
  if (logs.empty()) return fail("no_logs", "there is no log to work on");
  for (const DriveLog& log : logs) {
    if (Result<> sound = check_log(log); !sound) return sound;
  }
  return {};
}

Result<> check_options(const DriveOptions& options) {
  const auto [first, second] = options.hidden.value_or(HiddenLayers{});
  if (first < 1 || second < 0 || std::max(first, second) > Network::kMostUnits) {
    return fail("bad_option", "a hidden layer has from 1 to {} units, not {}", Network::kMostUnits,
                first < 1 || first > Network::kMostUnits ? first : second);
  }
  if (std::isnan(options.effort) || options.effort < 0.01 || options.effort > 100) {
    return fail("bad_option", "the effort is from 0.01 to 100, not {}", options.effort);
  }
  return {};
}

void score_slip(const DriveModel& model, std::span<const DriveLog> logs, DriveScore& score) {
  if (model.input == DriveInput::kNone) return;
  score.steady = steady_motions(logs, model.input, model.response);
  score.uncorrected = slip_error(SlipMap::identity(), score.steady);
  score.corrected = slip_error(model.slip, score.steady);
}

void note_unknown_directions(DriveLesson& lesson) {
  std::string ranges;
  for (const auto [from, to] : unknown_directions(lesson.model.slip)) {
    ranges +=
        fmt::format("{}{:.0f} to {:.0f}", ranges.empty() ? "" : ", ", from / kDegree, to / kDegree);
  }
  if (ranges.empty()) return;
  lesson.problems.push_back(
      {"unknown_directions",
       fmt::format("the robot was hardly driven at {} degrees left of forward, so slip there is "
                   "unknown and is not corrected",
                   ranges)});
}

/// A robot that skids, or never settles, fits no such map, and a wrong one is worse than none.
void judge_slip_map(DriveLesson& lesson) {
  constexpr std::size_t kEnoughMoments = 30;
  DriveScore& score = lesson.score;
  const auto whole = [](const SlipError& error) {
    return error.direction + error.speed + 0.1 * error.turning;
  };
  if (score.steady.size() < kEnoughMoments ||
      whole(score.corrected) < 0.01 + 1.1 * whole(score.uncorrected)) {
    note_unknown_directions(lesson);
    return;
  }
  lesson.model.slip = SlipMap::identity();
  score.corrected = score.uncorrected;
  lesson.problems.push_back(
      {"slip_unexplained",
       "a slip map made steady motion worse, so none is kept; the robot may be skidding, or asked "
       "for more than its motors give. Drive more gently, a second or more each way"});
}

/// One log on two clocks must not spoil the rest. If all are so, fitting refuses the first.
void leave_out_other_clocks(std::vector<DriveLog>& logs, DriveLesson& lesson) {
  std::vector<DriveLog> kept;
  for (const DriveLog& log : logs) {
    if (const Result<> same = check_clocks(log, lesson.model.input)) {
      kept.push_back(log);
    } else {
      lesson.problems.push_back({same.error().code, same.error().message + ". It was left out"});
    }
  }
  if (!kept.empty()) logs = std::move(kept);
}

Result<> learn_response(std::span<const DriveLog> logs, const DriveOptions& options,
                        DriveLesson& lesson) {
  constexpr double kDoubtful = 0.02;
  DriveModel& model = lesson.model;
  Result<ResponseFit> fit = fit_response(logs, model.input);
  if (!fit) return fail(fit.error());
  model.response = fit->response;
  model.delay_sigma = fit->delay_sigma;
  model.slip = fit_slip_map(logs, model.input, model.response, options.slip, options.seed);
  lesson.total_delay = fit->total_delay;
  lesson.correlations = std::move(fit->correlations);
  score_slip(model, logs, lesson.score);
  judge_slip_map(lesson);
  if (lesson.total_delay < -kDoubtful) {
    lesson.problems.push_back(
        {"clock_offset",
         fmt::format("the robot is seen to move {:.0f} ms before its input, so the two are on "
                     "different clocks and the latency is not known",
                     -1000 * lesson.total_delay)});
  } else if (model.delay_sigma > kDoubtful) {
    lesson.problems.push_back(
        {"uncertain_latency",
         fmt::format(
             "the latency is known only to {:.0f} ms; drive with more sudden starts and stops",
             1000 * model.delay_sigma)});
  }
  return {};
}

std::optional<LearnedCorrection> learn_network(std::span<const DriveLog> logs, bool poses_alone,
                                               const DriveOptions& options, DriveLesson& lesson) {
  if (logs.empty() || !options.network) return std::nullopt;
  CorrectionFit fit = fit_correction(logs, lesson.model, poses_alone, options);
  if (!fit.learned) {
    lesson.problems.push_back(
        {"physics_only",
         fmt::format("{}: {}, so prediction is by physics alone; a longer drive may help",
                     names_of(logs),
                     fit.horizons.empty() ? "there are too few poses to train a network"
                                          : "the network did no better on the parts left out")});
  }
  if (lesson.score.horizons.empty()) {
    lesson.score.horizons = std::move(fit.horizons);
    lesson.sizes = std::move(fit.sizes);
  }
  return std::move(fit.learned);
}

bool moves(const Stretch& stretch) {
  return std::ranges::any_of(stretch.poses, [&](const PoseSample& sample) {
    return norm(sample.pose.position - stretch.poses.front().pose.position) > 0.1;
  });
}

HorizonError error_at(const DriveModel& model, std::span<const DriveLog> logs, double ahead) {
  constexpr double kHistory = 0.3;
  const DriveModel physics{.input = model.input, .response = model.response};
  HorizonError sums;
  double count = 0;
  for (const DriveLog& log : logs) {
    const std::vector<PosePrediction> plain = predict_log(physics, log, ahead);
    const std::vector<PosePrediction> full = predict_log(model, log, ahead);
    std::size_t i = 0;
    for (const Stretch& stretch : stretches_of(log)) {
      const auto position_at = [&](double time) { return stretch.at(time).position; };
      for (; i < log.poses.size() && log.poses[i].time + ahead <= stretch.end(); ++i) {
        const double time = log.poses[i].time;
        if (time < stretch.start() + kHistory) continue;
        const Vec2 seen = position_at(time + ahead);
        sums.constant_velocity += norm(seen - carried_on(position_at, time, ahead));
        sums.physics += norm(seen - plain[i].pose.position);
        sums.network += norm(seen - full[i].pose.position);
        ++count;
      }
    }
  }
  if (count == 0) return {};
  return {ahead, sums.constant_velocity / count, sums.physics / count, sums.network / count};
}

}  // namespace

bool operator==(const DriveModel& a, const DriveModel& b) {
  const auto same = [](const auto& x, const auto& y) {
    return x.along == y.along && x.across == y.across && x.spin == y.spin;
  };
  return a.input == b.input && a.response == b.response && a.delay_sigma == b.delay_sigma &&
         std::ranges::equal(a.slip.nodes, b.slip.nodes, same) && a.slip.known == b.slip.known &&
         a.slip.spin_gain == b.slip.spin_gain && a.own == b.own && a.others == b.others &&
         a.on_board == b.on_board;
}

Result<DriveLesson> learn_drive(std::span<const DriveLog> logs, const DriveOptions& options) {
  if (const Result<> sound = check_options(options).and_then([&] { return check_logs(logs); });
      !sound) {
    return fail(sound.error());
  }
  DriveLesson lesson{.model = {.input = DriveInput::kNone}};
  DriveInput& input = lesson.model.input;
  for (const DriveLog& log : logs) {
    if (input != DriveInput::kCommands && log.input() != DriveInput::kNone) input = log.input();
  }
  std::vector<DriveLog> own;
  std::vector<DriveLog> others;
  bool motion = false;
  for (const DriveLog& log : logs) {
    if (log.input() != input && log.input() != DriveInput::kNone) {
      lesson.problems.push_back(
          {"log_left_out", log.name + " was left out, since it has no commands and others have"});
      continue;
    }
    (log.input() == DriveInput::kNone ? others : own).push_back(log);
    for (const Stretch& stretch : stretches_of(log)) {
      lesson.seconds += stretch.end() - stretch.start();
      motion = motion || moves(stretch);
    }
  }
  if (!own.empty()) {
    if (own.size() > 1) leave_out_other_clocks(own, lesson);
    if (const Result<> fitted = learn_response(own, options, lesson); !fitted) {
      return fail(fitted.error());
    }
  } else if (!motion) {
    return fail("too_little_motion", "{}: too little motion; no robot moves as much as 0.1 m",
                names_of(logs));
  } else {
    lesson.problems.push_back(
        {"poses_alone",
         names_of(logs) +
             ": without the columns cmd_vx, cmd_vy and cmd_w, or odo_vx, odo_vy and "
             "odo_w, latency and slip cannot be learned; only prediction from poses is"});
  }
  lesson.model.own = learn_network(own, false, options, lesson);
  lesson.model.others = learn_network(others, true, options, lesson);
  return lesson;
}

Result<DriveScore> score_drive(const DriveModel& model, std::span<const DriveLog> logs) {
  if (const Result<> sound = check_logs(logs); !sound) return fail(sound.error());
  DriveScore score;
  for (const double ahead : kHorizons) {
    const HorizonError error = error_at(model, logs, ahead);
    if (error.ahead > 0) score.horizons.push_back(error);
  }
  if (score.horizons.empty()) {
    return fail("too_little_motion", "{}: there is not a second of fresh poses without a gap",
                names_of(logs));
  }
  score_slip(model, logs, score);
  return score;
}

DriveModel merged(const std::optional<DriveModel>& before, const DriveModel& learned) {
  if (!before) return learned;
  DriveModel model = learned.input == DriveInput::kNone ? *before : learned;
  model.others = learned.others ? learned.others : before->others;
  if (model.on_board.empty()) model.on_board = before->on_board;
  return model;
}

}  // namespace ocellus
