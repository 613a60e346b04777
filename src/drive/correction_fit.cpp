#include "correction_fit.hpp"

#include "follower.hpp"
#include "stretch.hpp"

namespace ocellus {
namespace {

constexpr int kUsualHorizon = 2;

/// One pose of a log, with what came of it.
struct Case {
  Outlook outlook;
  Corrections targets{};
  std::array<double, kHorizonCount> constant_velocity{};  // Its errors.
  double clock = 0;                                       // Seconds into all of the logs.
};

std::vector<Case> cases_of(std::span<const DriveLog> logs, const DriveModel& model, bool alone) {
  constexpr std::size_t kMostCases = 60'000;
  std::size_t poses = 0;
  for (const DriveLog& log : logs) poses += log.poses.size();
  const std::size_t stride = 1 + poses / kMostCases;
  std::vector<Case> cases;
  cases.reserve(poses / stride + 1);
  std::size_t count = 0;
  double clock = 0;
  for (const DriveLog& log : logs) {
    Follower follower(alone ? std::nullopt : std::optional(model.response));
    for (const Stretch& stretch : stretches_of(log)) {
      // From the input that held some while before. Any that the follower has had, it ignores.
      std::span inputs(log.samples_of(model.input));
      const auto later =
          std::ranges::lower_bound(inputs, stretch.start() - 2, {}, &TwistSample::time);
      inputs = {later == inputs.begin() ? later : later - 1, inputs.end()};
      replay(stretch.poses, inputs, follower, [&](const PoseSample& sample) {
        const double time = sample.time;
        follower.add_pose(time, sample.pose);
        if (follower.age() < kLeastAge || time + kHorizons.back() > stretch.end()) return;
        if (count++ % stride != 0) return;
        Case next{.outlook = follower.outlook(), .clock = clock + time - stretch.start()};
        const double wound = follower.seen_at(time).heading - sample.pose.heading;
        for (int i = 0; i < kHorizonCount; ++i) {
          const Pose seen = stretch.at(time + kHorizons[i]);
          next.outlook.set_targets(i, {seen.position, seen.heading + wound}, next.targets);
          const auto position_at = [&](double t) { return stretch.at(t).position; };
          next.constant_velocity[i] =
              norm(seen.position - carried_on(position_at, time, kHorizons[i]));
        }
        cases.push_back(next);
      });
      clock += stretch.end() - stretch.start();
    }
  }
  return cases;
}

/// Neighbouring cases are nearly alike, so whole seconds are left out, with a margin round them.
struct Split {
  std::vector<const Case*> training;
  std::vector<const Case*> left_out;
};

Split split(const std::vector<Case>& cases) {
  constexpr double kPeriod = 17.3;
  constexpr double kLeftOut = 0.1;
  constexpr double kMargin = 0.2;
  const double period = std::min(kPeriod, cases.back().clock / 3);
  Split parts;
  for (const Case& one : cases) {
    const double from_middle = std::abs(std::fmod(one.clock, period) - period / 2);
    if (from_middle < kLeftOut * period / 2) parts.left_out.push_back(&one);
    if (from_middle > kLeftOut * period / 2 + kMargin) parts.training.push_back(&one);
  }
  return parts;
}

Patterns patterns_of(const std::vector<const Case*>& cases, int member) {
  Patterns patterns;
  const std::size_t inputs = cases.front()->outlook.count + 1;
  patterns.inputs.reserve(2 * cases.size() * inputs);
  for (const Case* one : cases) {
    for (const bool mirrored : {false, true}) {
      const Viewpoint view(one->outlook, member, mirrored);
      patterns.add(std::span<const float>(view.inputs(one->outlook)).first(inputs),
                   view.into(one->targets));
    }
  }
  return patterns;
}

Network trained(const Split& parts, int member, HiddenLayers hidden, const DriveOptions& options) {
  // About half a second of one core with AVX2.
  constexpr double kMostProducts = 9e9;
  constexpr int kMostEpochs = 40;
  constexpr double kRate = 0.006;
  constexpr double kDecay = 0.1;
  const NetworkShape shape{parts.training.front()->outlook.count + 1, hidden.first, hidden.second,
                           kCorrections, true};
  const bool published = options.training == TrainingMethod::kPublished;
  return train_network(
             {shape}, patterns_of(parts.training, member), patterns_of(parts.left_out, member),
             {.method = options.training,
              .most_patterns = std::llround((published ? 6 : 1) * options.effort * kMostProducts /
                                            std::max(9000, shape.weight_count())),
              .most_epochs = published ? 100'000 : static_cast<int>(options.effort * kMostEpochs),
              .paired_outputs = 2 * kHorizonCount,
              .rate = kRate,
              .weight_decay = kDecay,
              .seed = options.seed + member})
      .network;
}

std::vector<HorizonError> errors_of(std::span<const Network> networks, const Split& parts) {
  std::vector<HorizonError> errors(kHorizonCount);
  Units units;
  const auto count = static_cast<double>(parts.left_out.size());
  for (const Case* one : parts.left_out) {
    const Corrections given = mean_correction(networks, one->outlook, units);
    for (int i = 0; i < kHorizonCount; ++i) {
      const Vec2 wanted = one->outlook.correction(i, one->targets).position;
      errors[i].ahead = kHorizons[i];
      errors[i].constant_velocity += one->constant_velocity[i] / count;
      errors[i].physics += norm(wanted) / count;
      errors[i].network += norm(wanted - one->outlook.correction(i, given).position) / count;
    }
  }
  return errors;
}

LearnedCorrection with_ranges(std::vector<Network> networks, const std::vector<Case>& cases) {
  const Outlook& outlook = cases.front().outlook;
  const std::vector<float> first(outlook.features.begin(),
                                 outlook.features.begin() + outlook.count);
  LearnedCorrection learned{std::move(networks), first, first};
  for (const Case& one : cases) {
    for (const bool mirrored : {false, true}) {
      const Outlook::Features seen = Viewpoint(one.outlook, 0, mirrored).inputs(one.outlook);
      for (int i = 0; i < outlook.count; ++i) {
        learned.least[i] = std::min(learned.least[i], seen[i]);
        learned.most[i] = std::max(learned.most[i], seen[i]);
      }
    }
  }
  return learned;
}

}  // namespace

CorrectionFit fit_correction(std::span<const DriveLog> logs, const DriveModel& model,
                             bool poses_alone, const DriveOptions& options) {
  constexpr std::size_t kLeastCases = 150;
  const std::vector<Case> cases = cases_of(logs, model, poses_alone);
  if (cases.size() < kLeastCases) return {};
  const Split parts = split(cases);
  if (parts.left_out.empty() || parts.training.empty()) return {};

  // Minutes of driving are few, and networks that differ in frame and depth err differently.
  std::vector<HiddenLayers> shapes{{112}, {96, 32}, {96, 32}, {112}};
  if (options.hidden) shapes = {*options.hidden};
  std::vector<Network> networks;
  networks.reserve(shapes.size());
  for (const HiddenLayers hidden : shapes) {
    networks.push_back(trained(parts, static_cast<int>(networks.size()), hidden, options));
  }
  CorrectionFit fit{.horizons = errors_of(networks, parts)};
  if (fit.horizons[kUsualHorizon].network < fit.horizons[kUsualHorizon].physics) {
    fit.learned = with_ranges(std::move(networks), cases);
  }
  if (options.compare_sizes) {
    // Those with two layers are in the published ratio of three to one.
    for (const HiddenLayers hidden : {HiddenLayers{3}, {8}, {20}, {64}, {15, 5}, {45, 15}}) {
      const std::array alone{trained(parts, 0, hidden, options)};
      fit.sizes.push_back({hidden, errors_of(alone, parts)[kUsualHorizon].network});
    }
  }
  return fit;
}

}  // namespace ocellus
