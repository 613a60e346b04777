#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "ocellus/core/function_ref.hpp"
#include "ocellus/drive/network.hpp"
#include "ocellus/embedded/reckoner.hpp"
#include "ocellus/robot/body.hpp"

namespace ocellus {

/// How split training has gone so far.
struct SplitTally {
  int rounds = 0;    ///< Times that a network was trained.
  int improved = 0;  ///< Times that it beat the robot's, and was sent.
  /// Mean distances from the camera's later pose, over the latest round.
  double encoder_error = 0;
  double robot_error = 0;
};

/// The computer's half of split training; the robot's is `embedded::Reckoner`. It sends the robot
/// its poses, and checks what the robot made of each against the pose that comes one delay later.
/// On that it trains its own copy of the network, which it sends if it beats the robot's on moves
/// that it was not trained on. It repeats the parts until the robot names them as its own.
class SplitTrainer {
 public:
  using Send = FunctionRef<void(std::span<const std::uint8_t> packet)>;

  /// `delay` is the learned dead time. `weights` are those of an earlier day, if there are any.
  explicit SplitTrainer(double delay, std::span<const float> weights = {}, std::uint64_t seed = 0);

  /// Takes a packet from the robot, from after its kind. Any but an estimate is passed over.
  void take(embedded::Kind kind, embedded::Cursor content);

  /// Call it once a cycle, with the poses that have just come. It sends up to two packets. Every
  /// few seconds it trains, which takes some milliseconds.
  void cycle(double now, std::span<const TimedPose> poses, Send send);

  /// The best so far, or none.
  [[nodiscard]] const std::vector<float>& weights() const { return best_.weights; }

  [[nodiscard]] bool robot_has_best() const { return robots_weights_ == best_name_; }
  [[nodiscard]] const SplitTally& tally() const { return tally_; }

 private:
  struct Example {
    embedded::Estimate estimate;
    embedded::Pose<float> seen;  // The move, by the camera.
  };

  void send_fix(double now, Send send) const;
  void label_estimates();
  [[nodiscard]] std::optional<embedded::Pose<float>> pose_at(double time) const;
  void train();
  void adopt(std::span<const float> weights);

  double delay_;
  std::uint64_t seed_;
  std::deque<TimedPose> poses_;
  std::deque<embedded::Estimate> waiting_;
  std::deque<Example> examples_;
  std::size_t fresh_ = 0;  // The newest examples, which the best weights made and nothing has seen.

  Network best_;
  std::uint32_t best_name_ = 0;
  std::optional<std::uint32_t> robots_weights_;
  std::size_t next_part_ = 0;
  SplitTally tally_;
};

}  // namespace ocellus
