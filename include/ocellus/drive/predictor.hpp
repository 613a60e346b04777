#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "ocellus/drive/model.hpp"

namespace ocellus {

struct PosePrediction {
  Pose pose;
  Vec2 velocity;  ///< In the field frame.
  double spin = 0;
  double trust = 0;  ///< The network's share: 1 within what it has seen, 0 for physics alone.
};

struct PredictorOptions {
  /// For another robot, whose commands are not known.
  bool poses_alone = false;
  /// Keeps learning, from each prediction whose time has come.
  bool adapt = true;
};

/// Predicts the poses that will be observed, by physics and a network's correction to it. It
/// allocates only when it is made. Samples that are older than the last of their kind, or are not
/// numbers, are ignored; after a gap in the poses it starts afresh.
class PosePredictor {
 public:
  static constexpr double kFarthest = 2;  ///< Seconds. It looks no farther ahead.

  explicit PosePredictor(const DriveModel& model, const PredictorOptions& options = {});
  PosePredictor(PosePredictor&&) noexcept;
  PosePredictor& operator=(PosePredictor&&) noexcept;
  ~PosePredictor();

  /// The model's input: a command as it was sent, after any correction for slip, or else what the
  /// wheels measured. It holds until the next.
  void add_input(double time, const Twist& input);

  /// `time` is when it arrived.
  void add_pose(double time, const Pose& pose);

  /// The pose that will be observed `ahead` seconds after the newest one. So a command sent `now`
  /// finds the robot at `predict(now - newest pose's time + model.response.delay)`. Nothing before
  /// the first pose.
  [[nodiscard]] std::optional<PosePrediction> predict(double ahead) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Whether a network has the inputs and outputs that a predictor needs. One that has not is
/// ignored.
[[nodiscard]] bool fits(const LearnedCorrection& learned, bool poses_alone);

/// A prediction for each pose of a log, from the samples up to its time alone. A log that lacks the
/// model's input is predicted from its poses.
[[nodiscard]] std::vector<PosePrediction> predict_log(const DriveModel& model, const DriveLog& log,
                                                      double ahead, bool adapt = true);

}  // namespace ocellus
