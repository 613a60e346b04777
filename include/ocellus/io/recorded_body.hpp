#pragma once

#include <optional>
#include <vector>

#include "ocellus/io/image_buffer.hpp"
#include "ocellus/io/recorder.hpp"
#include "ocellus/io/recording.hpp"

namespace ocellus {

/// Passes all on to a body, and records what is sensed and commanded. Both must outlive it.
class RecordedBody final : public Body {
 public:
  RecordedBody(Body& body, Recorder& recorder) : body_(body), recorder_(recorder) {}

  [[nodiscard]] const Chassis& chassis() const override { return body_.chassis(); }
  [[nodiscard]] Result<Senses> sense(double now) override;
  [[nodiscard]] Result<> drive(const Twist& command, double now) override;

 private:
  Body& body_;
  Recorder& recorder_;
};

/// Senses again what a `RecordedBody` did. Commands move nothing, and are compared with the
/// recorded ones.
///
///     while (const auto now = replay.next_time()) player.cycle(*now, strategy);
class ReplayedBody final : public Body {
 public:
  ReplayedBody(Recording recording, const Chassis& chassis);

  /// When the recorded body next sensed, or nothing at the end.
  [[nodiscard]] std::optional<double> next_time() const;

  /// The time of the first command that was not the recorded one.
  [[nodiscard]] std::optional<double> parted_at() const { return parted_at_; }

  [[nodiscard]] const Chassis& chassis() const override { return chassis_; }

  /// All that had been sensed by `now`. It fails where the recorded body did, and at damage.
  [[nodiscard]] Result<Senses> sense(double now) override;
  [[nodiscard]] Result<> drive(const Twist& command, double now) override;

 private:
  struct Sensed {
    std::optional<ImageBuffer> image;
    double frame_time = 0;
    std::vector<TimedPose> poses;
    std::vector<WheelReading> wheels;
  };

  void read_ahead();

  Recording recording_;
  Chassis chassis_;
  Sensed given_;
  Sensed ahead_;
  std::optional<RecordedSense> next_;
  std::vector<RecordedCommand> commands_;  // Those before `next_`, less those that were matched.
  std::optional<double> parted_at_;
};

}  // namespace ocellus
