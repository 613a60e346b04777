#include "ocellus/drive/predictor.hpp"

#include <numeric>

#include "adaptation.hpp"
#include "ocellus/core/numbers.hpp"

namespace ocellus {
namespace {

/// 1 within the range of the training inputs, and none once far beyond it. What never varied, such
/// as a heading that the logs lacked, is set to what it was.
double trust_in(const LearnedCorrection& learned, Outlook& outlook) {
  // The root mean square of how far the features lie outside, in their ranges' widths.
  constexpr double kFree = 0.25;
  constexpr double kLost = 0.75;
  double squares = 0;
  for (int i = 0; i < outlook.count; ++i) {
    if (learned.least[i] == learned.most[i]) outlook.features[i] = learned.least[i];
    const float value = outlook.features[i];
    if (!std::isfinite(value)) return 0;
    const float excess = std::max({0.0F, learned.least[i] - value, value - learned.most[i]});
    squares += squared(excess / (std::abs(learned.most[i] - learned.least[i]) + 1e-3));
  }
  return std::clamp((kLost - std::sqrt(squares / outlook.count)) / (kLost - kFree), 0.0, 1.0);
}

}  // namespace

class PosePredictor::State {
 public:
  State(const std::optional<Response>& response, const std::optional<LearnedCorrection>& learned,
        bool adapt)
      : follower(response) {
    if (!learned || !fits(*learned, !response)) return;
    learned_ = learned;
    if (adapt) adaptation_.emplace(learned->networks.front().shape.last_hidden());
  }

  void add_pose(double time, const Pose& pose) {
    if (!follower.add_pose(time, pose)) return;
    has_pose_ = true;
    trust_ = 0;
    if (!learned_) return;
    if (adaptation_) adaptation_->look_back(follower);
    if (follower.age() < kLeastAge) return;

    outlook_ = follower.outlook();
    trust_ = trust_in(*learned_, outlook_);
    if (trust_ == 0) return;
    outputs_ = mean_correction(learned_->networks, outlook_, units_);
    if (adaptation_) {
      adaptation_->improve(outlook_, &units_[embedded::in_whole_quads(kCorrections)], outputs_);
    }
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
  std::optional<LearnedCorrection> learned_;
  std::optional<DriveAdaptation> adaptation_;
  bool has_pose_ = false;
  Outlook outlook_;
  Units units_{};
  Corrections outputs_{};
  double trust_ = 0;
};

bool fits(const LearnedCorrection& learned, bool poses_alone) {
  const int features = feature_count(poses_alone);
  const auto sound = [&](const Network& network) {
    const NetworkShape& shape = network.shape;
    return shape.inputs == features + 1 && shape.outputs == kCorrections && shape.hidden > 0 &&
           shape.second_hidden >= 0 &&
           std::max(shape.hidden, shape.second_hidden) <= Network::kMostUnits &&
           std::ssize(network.weights) == shape.weight_count();
  };
  return !learned.networks.empty() && std::ranges::all_of(learned.networks, sound) &&
         std::ssize(learned.least) == features && std::ssize(learned.most) == features;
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
