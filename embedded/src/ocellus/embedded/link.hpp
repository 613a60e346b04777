#pragma once

#include "ocellus/embedded/messages.hpp"

namespace ocellus {
namespace embedded {

/// How long a command or a sighting holds, unless a `Link` is told otherwise.
constexpr uint16_t kLifeMs = 250;

/// The microcontroller's end of the line. It keeps the latest scene and command, and forgets each
/// when it is too old: nothing is then seen, and the command is to stop. Its answers are as of the
/// latest `poll`. A port is anything with the `available`, `read` and `write` of Arduino's
/// `Serial`.
class Link {
 public:
  explicit Link(uint16_t life_ms = kLifeMs) : life_ms_(life_ms) {}

  /// Reads what has arrived, without waiting, and says whether a new scene has. Call it on every
  /// turn of the loop, with `millis()`. What piled up during a pause longer than the life is of
  /// unknown age, and is thrown away.
  template <class Port>
  bool poll(Port& port, uint32_t now_ms) {
    Nobody nobody;
    return poll(port, now_ms, nobody);
  }

  /// The same, but packets of other kinds go to `listener`, such as a `Reckoner`.
  template <class Port, class Listener>
  bool poll(Port& port, uint32_t now_ms, Listener& listener) {
    const bool paused = now_ms - now_ms_ > life_ms_;
    now_ms_ = now_ms;
    if (paused || now_ms - commanded_ms_ > life_ms_) command_ = {};
    // The start of a packet from before a silence is as stale as a whole one.
    if (now_ms - heard_ms_ > life_ms_) reader_.restart();
    bool is_new = false;
    // No more than is there now, so that a flood cannot hold the loop.
    for (int count = port.available(); count > 0; --count) {
      const auto byte = static_cast<uint8_t>(port.read());
      heard_ms_ = now_ms;
      if (!paused && reader_.push(byte)) is_new = take(reader_.content(), listener) || is_new;
    }
    if (paused || age_ms() > life_ms_) forget_scene();
    return is_new && has_scene_;
  }

  /// False until a scene comes, and once it is too old.
  bool has_scene() const { return has_scene_; }

  /// The pose and the warnings.
  const SceneHead& scene() const { return head_; }

  /// Since the scene's frame was captured.
  uint32_t age_ms() const { return head_.age_ms + (now_ms_ - received_ms_); }

  /// The object of this name in the field file. Where there are several, as of `obstacle`, they are
  /// counted from 0, the nearest first.
  Sighting find(const char* name, uint8_t which = 0) const {
    const uint16_t key = key_of(name);
    Cursor content(sightings_, size_);
    while (content.left() > 0) {
      const Sighting sighting = take_sighting(content);
      if (sighting.key == key && which-- == 0) return sighting;
    }
    return {};
  }

  /// Whether the scene speaks of it, seen or not. False for a misspelt ball or goal.
  bool lists(const char* name) const { return has_scene_ && find(name).key == key_of(name); }

  /// The velocity that is asked for, in metres and radians a second.
  Twist<float> command() const { return command_; }

  /// Sends the encoders' totals, as read at the latest `poll`.
  template <class Port>
  void send_wheels(Port& port, const Ticks& ticks) const {
    send_wheels(port, ticks, false, 0);
  }

  /// The same with a gyro's heading, in radians counter-clockwise.
  template <class Port>
  void send_wheels(Port& port, const Ticks& ticks, float gyro) const {
    send_wheels(port, ticks, true, gyro);
  }

  /// How many packets were refused. If it keeps rising, check the baud rate and the wires.
  uint32_t damaged() const { return reader_.damaged() + malformed_; }

  /// Whether the latest packet was of another version, so that one end needs an update.
  bool hears_other_version() const { return other_version_; }

 private:
  struct Nobody {
    void take(Kind /*kind*/, Cursor /*content*/, uint32_t /*now_ms*/) {}
  };

  // True for a scene.
  template <class Listener>
  bool take(Cursor content, Listener& listener) {
    const Kind kind = take_kind(content);
    other_version_ = kind == Kind::kOtherVersion;
    if (kind == Kind::kScene) return take_scene(content);
    if (kind != Kind::kCommand) {
      listener.take(kind, content, now_ms_);
      return false;
    }
    const Twist<float> command = take_command(content);
    if (!is_whole(content)) return false;
    command_ = command;
    commanded_ms_ = now_ms_;
    return false;
  }

  bool take_scene(Cursor content) {
    uint8_t count = 0;
    const SceneHead head = take_scene_head(content, count);
    const Cursor sightings = content;
    for (uint8_t i = 0; i < count; ++i) take_sighting(content);
    if (!is_whole(content)) return false;
    head_ = head;
    size_ = sightings.left();
    for (size_t i = 0; i < size_; ++i) sightings_[i] = sightings.rest()[i];
    received_ms_ = now_ms_;
    return has_scene_ = true;
  }

  bool is_whole(const Cursor& content) {
    if (!content.ended_exactly()) ++malformed_;
    return content.ended_exactly();
  }

  void forget_scene() {
    const uint16_t age_ms = head_.age_ms;
    head_ = SceneHead();
    head_.age_ms = age_ms;
    size_ = 0;
    has_scene_ = false;
  }

  template <class Port>
  void send_wheels(Port& port, const Ticks& ticks, bool has_gyro, float gyro) const {
    WheelReport report;
    report.time_ms = now_ms_;
    report.ticks = ticks;
    report.has_gyro = has_gyro;
    report.gyro = gyro;
    const auto packet = wheels_packet(report);
    port.write(packet.data(), packet.size());
  }

  uint16_t life_ms_;
  uint32_t now_ms_ = 0;
  uint32_t heard_ms_ = 0;
  PacketReader reader_;
  uint32_t malformed_ = 0;
  bool other_version_ = false;

  bool has_scene_ = false;
  uint32_t received_ms_ = 0;
  SceneHead head_;
  uint8_t sightings_[kMaxContent] = {};  // As they came, which takes least memory.
  size_t size_ = 0;

  uint32_t commanded_ms_ = 0;
  Twist<float> command_{};
};

}  // namespace embedded
}  // namespace ocellus
