#include "correction_fit.hpp"

#include "follower.hpp"
#include "stretch.hpp"

namespace ocellus {
namespace {

constexpr int kUsualHorizon = 2;

/// One pose of a log, with what came of it.
struct Case {
  Outlook outlook;
  std::array<float, kCorrections> targets{};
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
      // The inputs from before a stretch's start are only fed once.
      std::span inputs(log.samples_of(model.input));
      inputs = {std::ranges::lower_bound(inputs, stretch.start() - 2, {}, &TwistSample::time),
                inputs.end()};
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
  Patterns training;
  Patterns validation;
  std::vector<const Case*> left_out;
};

Split split(const std::vector<Case>& cases, int features) {
  constexpr double kPeriod = 17.3;
  constexpr double kLeftOut = 0.1;
  constexpr double kMargin = 0.2;
  constexpr int kMirrors = 1;
  const double period = std::min(kPeriod, cases.back().clock / 3);
  Split parts;
  for (const Case& one : cases) {
    const double from_middle = std::abs(std::fmod(one.clock, period) - period / 2);
    std::array inputs = one.outlook.features;
    std::array targets = one.targets;
    const auto used = std::span(inputs).first(features);
    if (from_middle < kLeftOut * period / 2) {
      parts.validation.add(used, targets);
      parts.left_out.push_back(&one);
    } else if (from_middle > kLeftOut * period / 2 + kMargin) {
      // A robot is nearly symmetric. The network is told which is the image, to learn the rest.
      parts.training.add(used, targets);
      mirror(used, targets);
      if (kMirrors > 0) parts.training.add(used, targets);
    }
  }
  return parts;
}

Network trained(const Split& parts, int features, HiddenLayers hidden,
                const DriveOptions& options) {
  // About two seconds of one core with AVX2.
  constexpr double kMostProducts = 1.2e10;
  constexpr int kMostEpochs = 60;
  constexpr double kRate = 0.004;
  constexpr double kDecay = 0.05;
  const NetworkShape shape{features, hidden.first, hidden.second, kCorrections, true};
  const bool published = options.training == TrainingMethod::kPublished;
  return train_network(
             {shape}, parts.training, parts.validation,
             {.method = options.training,
              .most_patterns = std::llround(options.effort * kMostProducts /
                                            std::max(6000, shape.weight_count())),
              .most_epochs = published ? 100'000 : static_cast<int>(options.effort * kMostEpochs),
              .paired_outputs = 2 * kHorizonCount,
              .rate = kRate,
              .weight_decay = kDecay,
              .seed = options.seed})
      .network;
}

std::vector<HorizonError> errors_of(const Network& network, const Split& parts) {
  std::vector<HorizonError> errors(kHorizonCount);
  std::vector<float> units(std::max(kCorrections, network.shape.unit_count()));
  const auto count = static_cast<double>(parts.left_out.size());
  for (const Case* one : parts.left_out) {
    if (!network.weights.empty()) network.run(one->outlook.features, units);
    for (int i = 0; i < kHorizonCount; ++i) {
      const Vec2 wanted = one->outlook.correction(i, one->targets).position;
      errors[i].ahead = kHorizons[i];
      errors[i].constant_velocity += one->constant_velocity[i] / count;
      errors[i].physics += norm(wanted) / count;
      errors[i].network += norm(wanted - one->outlook.correction(i, units).position) / count;
    }
  }
  return errors;
}

LearnedCorrection with_ranges(Network network, const Patterns& training) {
  const int features = network.shape.inputs;
  const std::vector<float> first(training.inputs.begin(), training.inputs.begin() + features);
  LearnedCorrection learned{std::move(network), first, first};
  for (std::size_t row = 0; row < training.inputs.size(); row += features) {
    for (int i = 0; i < features; ++i) {
      learned.least[i] = std::min(learned.least[i], training.inputs[row + i]);
      learned.most[i] = std::max(learned.most[i], training.inputs[row + i]);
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
  const int features = feature_count(poses_alone);
  const Split parts = split(cases, features);
  if (parts.left_out.empty() || parts.training.targets.empty()) return {};

  Network network = trained(parts, features, options.hidden, options);
  CorrectionFit fit{.horizons = errors_of(network, parts)};
  if (fit.horizons[kUsualHorizon].network < fit.horizons[kUsualHorizon].physics) {
    fit.learned = with_ranges(std::move(network), parts.training);
  }
  if (options.compare_sizes) {
    // Those with two layers are in the published ratio of three to one.
    for (const HiddenLayers hidden : {HiddenLayers{3}, {8}, {20}, {64}, {15, 5}, {45, 15}}) {
      const auto errors = errors_of(trained(parts, features, hidden, options), parts);
      fit.sizes.push_back({hidden, errors[kUsualHorizon].network});
    }
  }
  return fit;
}

}  // namespace ocellus
