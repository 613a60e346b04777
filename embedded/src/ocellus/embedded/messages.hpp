#pragma once

#include "ocellus/embedded/framing.hpp"
#include "ocellus/embedded/odometry.hpp"

// What packets hold. docs/serial.md gives the bytes.

namespace ocellus {
namespace embedded {

/// Goes up when a message's bytes change their meaning. A new kind does not need it.
constexpr uint8_t kVersion = 1;
constexpr uint8_t kMaxSightings = 15;

enum class Kind : uint8_t {
  kOtherVersion = 0,
  kScene = 'S',
  kCommand = 'C',
  kWheels = 'W',
  kFix = 'F',
  kEstimate = 'E',
  kWeights = 'N'
};

/// Stands for an object's name in a packet: the low half of the name's checksum.
inline uint16_t key_of(const char* name) {
  size_t length = 0;
  while (name[length] != 0) ++length;
  return static_cast<uint16_t>(checksum(reinterpret_cast<const uint8_t*>(name), length));
}

/// One object in one frame. What is not known is 0.
struct Sighting {
  uint16_t key = 0;
  bool seen = false;
  bool has_position = false;
  bool has_id = false;
  bool has_heading = false;
  float x = 0;         ///< Metres forward of the robot, or along the field from an overhead camera.
  float y = 0;         ///< Metres to the left.
  int16_t column = 0;  ///< Its pixel.
  int16_t row = 0;
  float confidence = 0;  ///< 0 to 1.
  uint8_t id = 0;        ///< A robot's.
  float heading = 0;     ///< A robot's, in radians.
};

/// What a scene says besides its sightings.
struct SceneHead {
  uint16_t age_ms = 0;  ///< From the frame's capture to the packet's arrival.
  bool has_pose = false;
  bool camera_lost = false;
  bool wrong_colors = false;  ///< The light or the sensor is not as the colours were learned.
  bool overhead = false;      ///< Positions are in the field's frame.
  Pose<float> pose{};
};

struct WheelReport {
  uint32_t time_ms = 0;  ///< On the microcontroller's clock.
  Ticks ticks{};
  bool has_gyro = false;
  float gyro = 0;  ///< A heading in radians, counter-clockwise.
};

namespace wire {

constexpr float kMilli = 1000;
constexpr float kPerRadian = 10000;

/// False for what is no number, too.
inline bool fits(float value) { return value > -32.767F && value < 32.767F; }

inline int16_t whole(float value) {
  return static_cast<int16_t>(value + (value < 0 ? -0.5F : 0.5F));
}

inline bool is_angle(float radians) { return radians > -1e6F && radians < 1e6F; }
inline int16_t angle(float radians) { return whole(kPerRadian * remainder(radians, 6.2831853F)); }

inline uint8_t flags(bool first, bool second = false, bool third = false, bool fourth = false) {
  return static_cast<uint8_t>((first ? 1 : 0) | (second ? 2 : 0) | (third ? 4 : 0) |
                              (fourth ? 8 : 0));
}

template <size_t Content>
Packet<Content> start(Kind kind) {
  Packet<Content> packet;
  packet.u8(kVersion);
  packet.u8(static_cast<uint8_t>(kind));
  return packet;
}

// A number that does not fit is sent as not known, and never as another number.
inline void put(Packet<kMaxContent>& packet, const Sighting& sighting) {
  const bool placed = sighting.has_position && fits(sighting.x) && fits(sighting.y);
  const bool turned = sighting.has_heading && is_angle(sighting.heading);
  packet.u16(sighting.key);
  packet.u8(sighting.seen ? flags(true, placed, sighting.has_id, turned) : 0);
  if (!sighting.seen) return;
  const float confidence = sighting.confidence > 0 ? sighting.confidence : 0;
  packet.u8(static_cast<uint8_t>(confidence < 1 ? whole(255 * confidence) : 255));
  packet.i16(sighting.column);
  packet.i16(sighting.row);
  if (placed) packet.i16(whole(kMilli * sighting.x));
  if (placed) packet.i16(whole(kMilli * sighting.y));
  if (sighting.has_id) packet.u8(sighting.id);
  if (turned) packet.i16(angle(sighting.heading));
}

}  // namespace wire

/// Sightings after the first `kMaxSightings` are left out.
inline Packet<kMaxContent> scene_packet(const SceneHead& head, const Sighting* sightings,
                                        size_t count) {
  const Pose<float>& pose = head.pose;
  const bool placed =
      head.has_pose && wire::fits(pose.x) && wire::fits(pose.y) && wire::is_angle(pose.heading);
  const auto sent = static_cast<uint8_t>(count < kMaxSightings ? count : kMaxSightings);
  Packet<kMaxContent> packet = wire::start<kMaxContent>(Kind::kScene);
  packet.u16(head.age_ms);
  packet.u8(wire::flags(placed, head.camera_lost, head.wrong_colors, head.overhead));
  if (placed) {
    packet.i16(wire::whole(wire::kMilli * pose.x));
    packet.i16(wire::whole(wire::kMilli * pose.y));
    packet.i16(wire::angle(pose.heading));
  }
  packet.u8(sent);
  for (uint8_t i = 0; i < sent; ++i) wire::put(packet, sightings[i]);
  packet.seal();
  return packet;
}

/// A velocity that does not fit, or is no number, is sent as a stop.
inline Packet<8> command_packet(Twist<float> command) {
  if (!wire::fits(command.forward) || !wire::fits(command.left) || !wire::fits(command.spin)) {
    command = {};
  }
  Packet<8> packet = wire::start<8>(Kind::kCommand);
  packet.i16(wire::whole(wire::kMilli * command.forward));
  packet.i16(wire::whole(wire::kMilli * command.left));
  packet.i16(wire::whole(wire::kMilli * command.spin));
  packet.seal();
  return packet;
}

inline Packet<25> wheels_packet(const WheelReport& report) {
  const bool has_gyro = report.has_gyro && wire::is_angle(report.gyro);
  Packet<25> packet = wire::start<25>(Kind::kWheels);
  packet.u32(report.time_ms);
  for (const uint32_t ticks : report.ticks) packet.u32(ticks);
  packet.u8(wire::flags(has_gyro));
  if (has_gyro) packet.i16(wire::angle(report.gyro));
  packet.seal();
  return packet;
}

// Each of these takes its part off a packet's content. Once all are taken, believe them only if the
// cursor `ended_exactly`.

inline Kind take_kind(Cursor& content) {
  return content.u8() == kVersion ? static_cast<Kind>(content.u8()) : Kind::kOtherVersion;
}

/// `count` is how many sightings follow.
inline SceneHead take_scene_head(Cursor& content, uint8_t& count) {
  SceneHead head;
  head.age_ms = content.u16();
  const uint8_t flags = content.u8();
  head.has_pose = (flags & 1) != 0;
  head.camera_lost = (flags & 2) != 0;
  head.wrong_colors = (flags & 4) != 0;
  head.overhead = (flags & 8) != 0;
  if (head.has_pose) {
    head.pose.x = content.i16() / wire::kMilli;
    head.pose.y = content.i16() / wire::kMilli;
    head.pose.heading = content.i16() / wire::kPerRadian;
  }
  count = content.u8();
  return head;
}

inline Sighting take_sighting(Cursor& content) {
  Sighting sighting;
  sighting.key = content.u16();
  const uint8_t flags = content.u8();
  sighting.seen = (flags & 1) != 0;
  if (!sighting.seen) return sighting;
  sighting.has_position = (flags & 2) != 0;
  sighting.has_id = (flags & 4) != 0;
  sighting.has_heading = (flags & 8) != 0;
  sighting.confidence = content.u8() / 255.0F;
  sighting.column = content.i16();
  sighting.row = content.i16();
  if (sighting.has_position) sighting.x = content.i16() / wire::kMilli;
  if (sighting.has_position) sighting.y = content.i16() / wire::kMilli;
  if (sighting.has_id) sighting.id = content.u8();
  if (sighting.has_heading) sighting.heading = content.i16() / wire::kPerRadian;
  return sighting;
}

inline Twist<float> take_command(Cursor& content) {
  Twist<float> command{};
  command.forward = content.i16() / wire::kMilli;
  command.left = content.i16() / wire::kMilli;
  command.spin = content.i16() / wire::kMilli;
  return command;
}

inline WheelReport take_wheels(Cursor& content) {
  WheelReport report;
  report.time_ms = content.u32();
  for (int i = 0; i < kMaxWheels; ++i) report.ticks[i] = content.u32();
  report.has_gyro = (content.u8() & 1) != 0;
  if (report.has_gyro) report.gyro = content.i16() / wire::kPerRadian;
  return report;
}

}  // namespace embedded
}  // namespace ocellus
