#pragma once

// Dead reckoning across the camera's delay, and the robot's half of split training (Prueter,
// Salomon and Golatowski, 2007). It is for 32-bit boards.

#include "ocellus/embedded/link.hpp"
#include "ocellus/embedded/network.hpp"
#include "ocellus/embedded/trail.hpp"
#include "ocellus/embedded/weight_transfer.hpp"

namespace ocellus {
namespace embedded {

/// A pose from the camera.
struct Fix {
  uint16_t stamp_ms;  ///< Its time on the computer's clock, which names it.
  uint16_t age_ms;    ///< From its capture to the packet's arrival.
  Pose<float> pose;
};

/// What the encoders say of the time since a fix was captured.
struct Rolled {
  Pose<float> all;
  Pose<float> lately;  ///< In the second half of that time, which tells of acceleration.
};

/// What the robot made of a fix, for the computer to check against a later one.
struct Estimate {
  uint32_t weights;  ///< The name of those in use, or 0.
  uint16_t stamp_ms;
  uint16_t span_ms;  ///< Since the fix was captured.
  Rolled rolled;
  Pose<float> move;  ///< As the network corrected it.
};

namespace wire {

inline bool fits(Pose<float> pose) {
  return fits(pose.x) && fits(pose.y) && is_angle(pose.heading);
}

template <size_t Content>
void put(Packet<Content>& packet, Pose<float> pose) {
  packet.i16(whole(kMilli * pose.x));
  packet.i16(whole(kMilli * pose.y));
  packet.i16(angle(pose.heading));
}

inline Pose<float> take_pose(Cursor& content) {
  return {content.i16() / kMilli, content.i16() / kMilli, content.i16() / kPerRadian};
}

}  // namespace wire

// The poses of these two must pass `wire::fits`.

inline Packet<12> fix_packet(const Fix& fix) {
  Packet<12> packet = wire::start<12>(Kind::kFix);
  packet.u16(fix.stamp_ms);
  packet.u16(fix.age_ms);
  wire::put(packet, fix.pose);
  packet.seal();
  return packet;
}

inline Packet<28> estimate_packet(const Estimate& estimate) {
  Packet<28> packet = wire::start<28>(Kind::kEstimate);
  packet.u32(estimate.weights);
  packet.u16(estimate.stamp_ms);
  packet.u16(estimate.span_ms);
  wire::put(packet, estimate.rolled.all);
  wire::put(packet, estimate.rolled.lately);
  wire::put(packet, estimate.move);
  packet.seal();
  return packet;
}

inline Fix take_fix(Cursor& content) {
  return {content.u16(), content.u16(), wire::take_pose(content)};
}

inline Estimate take_estimate(Cursor& content) {
  return {content.u32(),
          content.u16(),
          content.u16(),
          {wire::take_pose(content), wire::take_pose(content)},
          wire::take_pose(content)};
}

/// What the network reads and gives. Slip grows with the move, so both are shares of the move's
/// size: a robot at rest gets no correction, and one that is faster than ever gets a fitting one.
namespace reckoning {

constexpr int kInputs = 7;
constexpr int kOutputs = 3;
using Net = Network<kInputs, 20, kOutputs>;
constexpr size_t kWeights = Net::shape().weight_count();

/// A turn counts as the way that a point this far from the centre goes.
constexpr float kLever = 0.1F;

inline float size_of(Pose<float> move) {
  const float turn = kLever * move.heading;
  return std::sqrt(move.x * move.x + move.y * move.y + turn * turn);
}

/// The lesser part of a move that turns back would hide how far the wheels went.
inline float size_of(const Rolled& rolled) {
  return fmax(size_of(rolled.all), size_of(rolled.lately)) + 1e-6F;
}

inline Array<float, kInputs> inputs_of(const Rolled& rolled) {
  const float size = size_of(rolled);
  const Pose<float>& all = rolled.all;
  const Pose<float>& lately = rolled.lately;
  return {{all.x / size, all.y / size, kLever * all.heading / size, lately.x / size,
           lately.y / size, kLever * lately.heading / size, size}};
}

/// The outputs that would have given `move`.
inline Array<float, kOutputs> outputs_for(const Rolled& rolled, Pose<float> move) {
  const float size = size_of(rolled);
  return {{(move.x - rolled.all.x) / size, (move.y - rolled.all.y) / size,
           kLever * half_turn_at_most(move.heading - rolled.all.heading) / size}};
}

/// Whatever the weights, no part of the correction is larger than the move itself.
inline Pose<float> corrected(const Net& network, const Rolled& rolled) {
  Array<float, kOutputs> outputs = network.run(inputs_of(rolled));
  for (float& share : outputs) share = size_of(rolled) * std::fmin(fmax(share, -1.0F), 1.0F);
  return {rolled.all.x + outputs[0], rolled.all.y + outputs[1],
          rolled.all.heading + outputs[2] / kLever};
}

}  // namespace reckoning

/// Knows where the robot is now: the camera's late pose, plus what the encoders have counted since,
/// as a network corrects it for slip. Without weights it goes by the encoders alone.
///
///     link.poll(Serial, now_ms, reckoner);
///     if (reckoner.update(now_ms, ticks)) steer_by(reckoner.pose());
class Reckoner {
 public:
  Reckoner(const Kinematics<float>& kinematics, float metres_per_tick, uint16_t life_ms = kLifeMs)
      : trail_(kinematics, metres_per_tick), life_ms_(life_ms) {}

  /// Copies `reckoning::kWeights` weights, such as an exported header's.
  void use_weights(const float* weights) {
    memcpy(&network_.weights[0], weights, sizeof network_.weights);
    weights_ = name_of_weights(weights, reckoning::kWeights);
  }

  /// `Link::poll` calls it. New weights are used from the next `update`, once all have come.
  void take(Kind kind, Cursor content, uint32_t now_ms) {
    if (kind == Kind::kWeights && receiver_.take(content)) use_weights(receiver_.weights());
    if (kind != Kind::kFix) return;
    const Fix fix = take_fix(content);
    if (!content.ended_exactly()) return;
    fix_ = fix;
    fixed_ms_ = now_ms;
    has_fix_ = true;
    is_told_ = false;
  }

  /// Call it about every 10 ms, with the encoders' totals. It is false, and the robot should stop,
  /// when no fix has come within the life, or the fix is older than the readings that are kept.
  bool update(uint32_t now_ms, const Ticks& ticks) { return update(now_ms, ticks, false, 0); }

  /// The same with a gyro's heading, in radians counter-clockwise.
  bool update(uint32_t now_ms, const Ticks& ticks, float gyro) {
    return update(now_ms, ticks, true, gyro);
  }

  /// These two are of the latest `update` that was true.
  Pose<float> pose() const { return after_move(base_, estimate_.move); }
  Pose<float> pose_by_encoders() const { return after_move(base_, estimate_.rolled.all); }

  /// The name of the weights in use, or 0 for none.
  uint32_t weights() const { return weights_; }

  /// Lets the computer train. Call it after each `update`: it sends one packet for each fix.
  template <class Port>
  void send_estimate(Port& port) {
    if (!has_pose_ || is_told_) return;
    is_told_ = true;
    const auto packet = estimate_packet(estimate_);
    port.write(packet.data(), packet.size());
  }

 private:
  bool update(uint32_t now_ms, const Ticks& ticks, bool has_gyro, float gyro) {
    // Readings that came any faster would crowd out those from when the fix was captured.
    const uint32_t least_interval_ms = 8;
    has_fix_ = has_fix_ && now_ms - fixed_ms_ <= life_ms_;
    if (now_ms - read_ms_ >= least_interval_ms) {
      trail_.add(now_ms, ticks, has_gyro, gyro);
      read_ms_ = now_ms;
    }
    return has_pose_ = has_fix_ && reckon();
  }

  bool reckon() {
    const uint32_t captured_ms = fixed_ms_ - fix_.age_ms;
    const int32_t since_ms = time_between(captured_ms, read_ms_);
    const uint32_t span_ms = since_ms > 0 ? static_cast<uint32_t>(since_ms) : 0;
    Rolled rolled{};
    if (!trail_.moved_since(captured_ms, rolled.all) ||
        !trail_.moved_since(captured_ms + span_ms / 2, rolled.lately)) {
      return false;
    }
    const Pose<float> move = weights_ == 0 ? rolled.all : reckoning::corrected(network_, rolled);
    if (!wire::fits(rolled.all) || !wire::fits(rolled.lately) || !wire::fits(move)) return false;
    estimate_ = {weights_, fix_.stamp_ms, static_cast<uint16_t>(span_ms), rolled, move};
    base_ = fix_.pose;
    return true;
  }

  Trail<float, uint32_t, 96> trail_;
  uint16_t life_ms_;
  uint32_t read_ms_ = 0;

  reckoning::Net network_{};
  uint32_t weights_ = 0;
  WeightReceiver<reckoning::kWeights> receiver_;

  Fix fix_{};
  uint32_t fixed_ms_ = 0;
  bool has_fix_ = false;
  bool is_told_ = false;

  Estimate estimate_{};
  Pose<float> base_{};
  bool has_pose_ = false;
};

}  // namespace embedded
}  // namespace ocellus
