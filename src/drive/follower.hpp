#pragma once

#include <array>
#include <span>
#include <vector>

#include "motion.hpp"
#include "ocellus/drive/predictor.hpp"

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

/// The times ahead for which a network corrects the physics. Its outputs are x and y for each, and
/// then the headings.
inline constexpr std::array kHorizons{0.05, 0.1, 0.2, 0.3, 0.4};
inline constexpr int kHorizonCount = kHorizons.size();
inline constexpr int kCorrections = 3 * kHorizonCount;

/// With fewer seconds of poses than this there is only physics.
inline constexpr double kLeastAge = 0.15;

/// What the network gets at one pose, and what its outputs refer to.
struct Outlook {
  static constexpr int kMostFeatures = 96;
  static constexpr int kTimings = 5;

  double time = 0;
  Vec2 axis;  ///< The unit vector along which the features' and the corrections' x lies.
  std::array<Pose, kHorizonCount> physics;
  /// Triples of x, y and turn; then `kTimings` that a mirror leaves alone, of which the last says
  /// whether this is a mirror image.
  std::array<float, kMostFeatures> features{};

  /// What the outputs should have been at one horizon.
  void set_targets(int horizon, const Pose& seen, std::span<float> targets) const;
  [[nodiscard]] Pose correction(int horizon, std::span<const float> outputs) const;
};

[[nodiscard]] int feature_count(bool poses_alone);

/// Turns features and targets into those of the same drive seen in a mirror.
void mirror(std::span<float> features, std::span<float> targets);

/// Follows one robot: runs its response beside it, filters the gap between the two, and looks
/// ahead. Without a response that is constant velocity.
class Follower {
 public:
  explicit Follower(const std::optional<Response>& response) : response_(response) {}

  void add_input(double time, const Twist& input);

  enum class Taken { kIgnored, kFirst, kNext };
  Taken add_pose(double time, const Pose& pose);

  // These need a pose. Headings are not wrapped.
  [[nodiscard]] PosePrediction physics(double ahead) const;
  [[nodiscard]] Outlook outlook() const;
  [[nodiscard]] Pose seen_at(double time) const;
  [[nodiscard]] double age() const { return poses_.back().time - started_; }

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
  [[nodiscard]] Sighting sighting_at(double time) const;
  void start(double time, const Pose& pose);
  void fly(Flight& flight, double ahead, double heading, std::optional<double> spin = {}) const;
  [[nodiscard]] PosePrediction landed(const Flight& flight) const;

  std::optional<Response> response_;
  History<Input, 1024> inputs_;
  History<Sighting, 256> poses_;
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
