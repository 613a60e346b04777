#include "ocellus/drive/predictor.hpp"

#include <numeric>

#include "follower.hpp"

namespace ocellus {
namespace {

using Corrections = std::array<float, kCorrections>;

/// Recursive least squares from the network's hidden units to what it still gets wrong.
class Adapter {
 public:
  explicit Adapter(int size)
      : size_(size), spread_(size * size), weights_(kCorrections * size), gain_(size) {
    for (int i = 0; i < size; ++i) spread_[i * size + i] = kFirstSpread;
  }

  void add_to(Corrections& outputs, std::span<const float> units) const {
    for (int k = 0; k < kCorrections; ++k) {
      outputs[k] += static_cast<float>(
          std::inner_product(units.begin(), units.end(), &weights_[k * size_], 0.0));
    }
  }

  /// `wanted` is what the network alone got wrong.
  void learn(std::span<const float> units, const Corrections& wanted, double seconds) {
    constexpr double kMemory = 120;  // Seconds.
    constexpr double kUsualRate = 30;
    Corrections given{};
    add_to(given, units);
    double size = 0;
    for (int k = 0; k < kCorrections; ++k) size += std::pow(wanted[k] - given[k], 2);
    size = std::sqrt(size);
    if (!std::isfinite(size)) return;
    usual_ += (size - usual_) / std::min(++count_, 500.0);
    // Large errors count for less, so that a collision teaches little.
    const double weight = kUsualRate * seconds * usual_ / std::max(size + 1e-12, 0.5 * usual_);

    std::ranges::fill(gain_, 0.0);
    for (int i = 0; i < size_; ++i) {
      for (int j = 0; j < size_; ++j) gain_[j] += units[i] * spread_[i * size_ + j];
    }
    const double share =
        weight / (1 + weight * std::inner_product(units.begin(), units.end(), gain_.begin(), 0.0));
    // Forgetting draws all back to how it began, so nothing winds up while the robot stands.
    const double kept = 1 - seconds / kMemory;
    for (int k = 0; k < kCorrections; ++k) {
      const double step = share * (wanted[k] - given[k]);
      for (int j = 0; j < size_; ++j) {
        weights_[k * size_ + j] = kept * (weights_[k * size_ + j] + step * gain_[j]);
      }
    }
    for (int i = 0; i < size_; ++i) {
      for (int j = 0; j < size_; ++j) {
        spread_[i * size_ + j] =
            kept * kept * (spread_[i * size_ + j] - share * (gain_[i] * gain_[j]));
      }
      spread_[i * size_ + i] += (1 - kept * kept) * kFirstSpread;
    }
  }

 private:
  static constexpr double kFirstSpread = 0.003;

  int size_;
  std::vector<double> spread_;  // The weights' covariance, in units of the errors' variance.
  std::vector<double> weights_;
  std::vector<double> gain_;
  double usual_ = 0;
  double count_ = 0;
};

/// 1 within the range of the training inputs, and none half that range's width beyond it. Timings
/// are only brought into range, since another frame rate is the same robot.
double trust_in(const LearnedCorrection& learned, std::span<float> features) {
  constexpr double kFree = 0.1;
  constexpr double kLost = 0.5;
  double beyond = 0;
  for (std::size_t i = 0; i < features.size(); ++i) {
    const float within = std::max(learned.least[i], std::min(features[i], learned.most[i]));
    if (i + Outlook::kTimings >= features.size()) features[i] = within;
    const double width = learned.most[i] - learned.least[i] + 1e-3;
    const double excess = std::abs(features[i] - within) / width;
    if (!(excess < kLost)) return 0;
    beyond = std::max(beyond, excess);
  }
  return std::min(1.0, (kLost - beyond) / (kLost - kFree));
}

}  // namespace

class PosePredictor::State {
 public:
  State(const std::optional<Response>& response, const std::optional<LearnedCorrection>& learned,
        bool adapt)
      : follower(response) {
    if (!learned || !fits(*learned, !response)) return;
    learned_ = learned;
    units_.resize(learned->network.shape.unit_count());
    const int size = learned->network.shape.last_hidden() + 1;
    if (!adapt) return;
    adapter_.emplace(size);
    waiting_.resize(kMostWaiting, {.units = std::vector<float>(size)});
  }

  void add_pose(double time, const Pose& pose) {
    const Follower::Taken taken = follower.add_pose(time, pose);
    if (taken == Follower::Taken::kIgnored) return;
    has_pose_ = true;
    if (taken == Follower::Taken::kFirst) learned_from_ = asked_;
    trust_ = 0;
    if (!learned_) return;
    learn_from_the_past(time);
    if (follower.age() < kLeastAge) return;

    outlook_ = follower.outlook();
    const auto features = std::span(outlook_.features).first(learned_->least.size());
    trust_ = trust_in(*learned_, features);
    if (trust_ == 0) return;
    learned_->network.run(features, units_);
    std::copy_n(units_.begin(), kCorrections, outputs_.begin());
    if (adapter_) adapt(time);
    if (!std::isfinite(std::reduce(outputs_.begin(), outputs_.end()))) trust_ = 0;
  }

  [[nodiscard]] std::optional<PosePrediction> predict(double ahead) const {
    if (!has_pose_) return std::nullopt;
    ahead = ahead > 0 ? std::min(ahead, kFarthest) : 0;
    PosePrediction prediction = follower.physics(ahead);
    if (trust_ > 0) {
      // Between horizons the correction is linear. It starts from none, and stays at the last.
      const auto next = std::min<int>(
          kHorizonCount - 1, std::ranges::lower_bound(kHorizons, ahead) - kHorizons.begin());
      const double from = next > 0 ? kHorizons[next - 1] : 0;
      const Pose a = next > 0 ? outlook_.correction(next - 1, outputs_) : Pose{};
      const Pose b = outlook_.correction(next, outputs_);
      const double span = kHorizons[next] - from;
      const double share = std::min(1.0, (ahead - from) / span);
      Pose& pose = prediction.pose;
      pose.position = pose.position + trust_ * (a.position + share * (b.position - a.position));
      pose.heading += trust_ * std::lerp(a.heading, b.heading, share);
      if (next > 0 && ahead <= kHorizons.back()) {
        prediction.velocity = prediction.velocity + (trust_ / span) * (b.position - a.position);
        prediction.spin += trust_ * (b.heading - a.heading) / span;
      }
      prediction.trust = trust_;
    }
    prediction.pose.heading = wrapped(prediction.pose.heading);
    return prediction;
  }

  Follower follower;

 private:
  static constexpr std::size_t kMostWaiting = 64;
  static constexpr double kLeastInterval = 0.01;  // So that those cover the farthest horizon.

  /// A prediction whose time has not come.
  struct Question {
    Outlook outlook;
    Corrections outputs{};
    std::vector<float> units;
    double seconds = 0;
  };

  void adapt(double time) {
    const double since =
        asked_ == 0 ? kLeastInterval : time - waiting_[(asked_ - 1) % kMostWaiting].outlook.time;
    Question& question = waiting_[asked_ % kMostWaiting];
    question.outlook = outlook_;
    question.outputs = outputs_;
    question.seconds = std::min(since, 0.05);
    std::copy_n(&units_[embedded::in_whole_quads(kCorrections)], question.units.size() - 1,
                question.units.begin());
    question.units.back() = 1;
    adapter_->add_to(outputs_, question.units);
    if (since >= kLeastInterval) ++asked_;
  }

  void learn_from_the_past(double time) {
    for (; learned_from_ < asked_; ++learned_from_) {
      const Question& question = waiting_[learned_from_ % kMostWaiting];
      const Outlook& then = question.outlook;
      if (then.time + kHorizons.back() > time) return;
      Corrections wanted{};
      for (int i = 0; i < kHorizonCount; ++i) {
        then.set_targets(i, follower.seen_at(then.time + kHorizons[i]), wanted);
      }
      for (int k = 0; k < kCorrections; ++k) wanted[k] -= question.outputs[k];
      adapter_->learn(question.units, wanted, question.seconds);
    }
  }

  std::optional<LearnedCorrection> learned_;
  std::vector<float> units_;
  bool has_pose_ = false;
  Outlook outlook_;
  Corrections outputs_{};
  double trust_ = 0;

  std::optional<Adapter> adapter_;
  std::vector<Question> waiting_;
  std::size_t asked_ = 0;
  std::size_t learned_from_ = 0;
};

bool fits(const LearnedCorrection& learned, bool poses_alone) {
  const NetworkShape& shape = learned.network.shape;
  return shape.inputs == feature_count(poses_alone) && shape.outputs == kCorrections &&
         std::ssize(learned.network.weights) == shape.weight_count() &&
         std::ssize(learned.least) == shape.inputs && std::ssize(learned.most) == shape.inputs;
}

PosePredictor::PosePredictor(const DriveModel& model, const PredictorOptions& options)
    : state_(options.poses_alone || model.input == DriveInput::kNone
                 ? std::make_unique<State>(std::nullopt, model.others, options.adapt)
                 : std::make_unique<State>(model.response, model.own, options.adapt)) {}
PosePredictor::PosePredictor(PosePredictor&&) noexcept = default;
PosePredictor& PosePredictor::operator=(PosePredictor&&) noexcept = default;
PosePredictor::~PosePredictor() = default;

void PosePredictor::add_input(double time, const Twist& input) {
  state_->follower.add_input(time, input);
}
void PosePredictor::add_pose(double time, const Pose& pose) { state_->add_pose(time, pose); }
std::optional<PosePrediction> PosePredictor::predict(double ahead) const {
  return state_->predict(ahead);
}

std::vector<PosePrediction> predict_log(const DriveModel& model, const DriveLog& log, double ahead,
                                        bool adapt) {
  const std::vector<TwistSample>& inputs = log.samples_of(model.input);
  PosePredictor predictor(model, {.poses_alone = inputs.empty(), .adapt = adapt});
  std::vector<PosePrediction> predictions;
  replay(log.poses, inputs, predictor, [&](const PoseSample& sample) {
    predictor.add_pose(sample.time, sample.pose);
    predictions.push_back(predictor.predict(ahead).value_or(PosePrediction{sample.pose}));
  });
  return predictions;
}

}  // namespace ocellus
