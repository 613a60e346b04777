#pragma once

#include "follower.hpp"

namespace ocellus {

/// Recursive least squares for several outputs from the same inputs.
class RunningFit {
 public:
  /// `spread` is each weight's variance at first, as a share of an error's.
  RunningFit(int inputs, int outputs, double spread);

  [[nodiscard]] float output(int index, std::span<const float> inputs) const;
  void learn(std::span<const float> inputs, std::span<const float> wanted, double weight);

  /// Draws all back towards how it began, so that nothing winds up while the robot stands.
  void forget(double kept);

 private:
  int size_;
  double first_spread_;
  std::vector<double> spread_;
  std::vector<double> weights_;
  std::vector<double> gain_;
};

/// Learns while driving what the networks still get wrong, from predictions whose time has come.
/// One fit retrains an output layer on hidden units. Another has a few gains, the same in every
/// direction, which are quicker to follow a change of floor, battery or delay.
class DriveAdaptation {
 public:
  explicit DriveAdaptation(int hidden_units);

  /// Call it after each new pose.
  void look_back(const Follower& follower);

  void improve(const Outlook& outlook, const float* hidden, Corrections& outputs);

 private:
  static constexpr int kGains = 10;

  struct Question {
    Outlook outlook;
    std::vector<float> hidden;
    std::array<std::array<float, kGains>, 2> causes{};  // Their x, and their y.
    Corrections plain{};
    Corrections with_gains{};
    Corrections given{};
    double seconds = 0;
  };

  void find_causes(Question& question);
  void learn(const Question& question, const Corrections& wanted);

  RunningFit gains_;
  RunningFit layer_;
  std::array<double, kGains> usual_causes_{};
  double usual_error_ = 0;
  std::vector<Question> waiting_;
  std::size_t asked_ = 0;
  std::size_t answered_ = 0;
};

}  // namespace ocellus
