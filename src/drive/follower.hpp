#pragma once

#include <array>
#include <span>
#include <vector>

#include "motion.hpp"
#include "ocellus/drive/predictor.hpp"
#include "outlook.hpp"

namespace ocellus {

/// The newest of a stream of samples, which have rising times.
template <class Sample, std::size_t Size>
class History {
 public:
  [[nodiscard]] bool empty() const { return count_ == 0; }
  void clear() { count_ = 0; }
  void add(const Sample& sample) { samples_[count_++ % Size] = sample; }

  /// The oldest that is kept, if there are too few.
  [[nodiscard]] const Sample& back(std::size_t steps = 0) const {
    return samples_[(count_ - 1 - std::min(steps, kept() - 1)) % Size];
  }

  /// How many steps back the last sample at or before `time` is, or else the oldest.
  [[nodiscard]] std::size_t steps_to(double time) const {
    std::size_t low = 0;
    for (std::size_t high = kept() - 1; low < high;) {
      const std::size_t middle = (low + high) / 2;
      if (back(middle).time <= time) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

 private:
  [[nodiscard]] std::size_t kept() const { return std::min(count_, Size); }

  std::vector<Sample> samples_ = std::vector<Sample>(Size);
  std::size_t count_ = 0;
};

/// Follows one robot: runs its response beside it, filters the gap between the two, and looks
/// ahead. Without a response that is constant velocity.
class Follower {
 public:
  explicit Follower(const std::optional<Response>& response) : response_(response) {}

  void add_input(double time, const Twist& input);

  /// False if it was ignored.
  bool add_pose(double time, const Pose& pose);

  // These need a pose. Headings are not wrapped.
  [[nodiscard]] PosePrediction physics(double ahead) const;
  [[nodiscard]] Outlook outlook() const;
  [[nodiscard]] Pose seen_at(double time) const;
  [[nodiscard]] double started() const { return started_; }
  [[nodiscard]] double now() const { return poses_.back().time; }
  [[nodiscard]] double age() const { return now() - started_; }

 private:
  struct Input {
    double time = 0;
    Twist twist{};
    Twist total{};
  };
  /// Twists here are in the field frame.
  struct Sighting {
    double time = 0;
    Twist seen{};
    Twist path{};       // Where the response alone has got to.
    Twist gap_total{};  // The integral of seen less path.
  };
  /// The response, some time after the newest pose.
  struct Flight {
    Motion::State state;
    double ahead = 0;
    Twist moved{};
  };

  [[nodiscard]] Twist input_until(double time) const;
  [[nodiscard]] double until_next_input(double time) const;
  [[nodiscard]] Sighting sighting_at(double time) const;
  void start(double time, const Pose& pose);
  void fly(Flight& flight, double ahead, double heading, std::optional<double> spin = {}) const;
  [[nodiscard]] PosePrediction landed(const Flight& flight) const;

  std::optional<Response> response_;
  History<Input, 1024> inputs_;
  History<Sighting, 512> poses_;
  double started_ = 0;
  Motion::State state_;
  Twist gap_{};    // Filtered.
  Twist creep_{};  // How fast it changes.
};

/// Feeds a log to a follower or a predictor in the order of time, leaving each pose to `then`.
/// An input of the same time comes first.
template <class Listener, class Then>
void replay(std::span<const PoseSample> poses, std::span<const TwistSample> inputs,
            Listener& listener, const Then& then) {
  auto input = inputs.begin();
  for (const PoseSample& sample : poses) {
    for (; input != inputs.end() && input->time <= sample.time; ++input) {
      listener.add_input(input->time, input->twist);
    }
    then(sample);
  }
}

}  // namespace ocellus
