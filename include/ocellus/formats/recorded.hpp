#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ocellus/robot/body.hpp"

// The messages of a recording, as docs/recordings.md gives them. Numbers come back bit for bit.

namespace ocellus {

struct RecordedProfile {
  std::string_view json;
};

struct RecordedOptions {
  bool stills = false;
  bool live = false;  ///< The frames did not wait.
};

struct RecordedFrame {
  ImageView image;
  double time = 0;
  int camera = 0;                      ///< As `Profile::camera_at` counts.
  std::string file;                    ///< The name of what it first came from, with no folder.
  std::optional<std::int64_t> number;  ///< Its place in that.
};

struct RecordedScene {
  double time = 0;
  std::string_view json;  ///< From `scene_json`.
};

struct RecordedCommand {
  double time = 0;
  Twist twist{};
};

/// Ends a call of `Body::sense`, which gave the frame, poses and wheel readings since the last.
struct RecordedSense {
  double time = 0;
  std::optional<Problem> problem;
};

/// How the work beside the frame loop stood before a turn. Jobs are numbered as they are launched.
struct WorkNews {
  int launched = 0;
  std::vector<int> ended;  ///< Since the turn before.
};

/// Starts a turn of a run on live or several cameras. Its frames follow, and then its scene.
struct RecordedTurn {
  double time = 0;
  std::optional<WorkNews> work;              ///< If the run was live.
  std::vector<std::pair<int, double>> lost;  ///< Each camera that had no frame, and when.
};

using Recorded =
    std::variant<RecordedProfile, RecordedOptions, RecordedFrame, RecordedScene, RecordedCommand,
                 WheelReading, TimedPose, RecordedSense, RecordedTurn>;

struct Topic {
  std::string_view name;
  std::string_view encoding = "json";
};

/// One for each of `Recorded`'s types, in their order.
inline constexpr std::array<Topic, std::variant_size_v<Recorded>> kTopics{
    {{"/ocellus/profile"},
     {"/ocellus/options"},
     {"/ocellus/frames", "ocellus.frame.1"},
     {"/ocellus/scenes"},
     {"/ocellus/commands"},
     {"/ocellus/wheels"},
     {"/ocellus/poses"},
     {"/ocellus/senses"},
     {"/ocellus/turns"}}};

/// 0 for a message that has none.
[[nodiscard]] double time_of(const Recorded& message);

/// Replaces what is in `bytes`, and keeps their memory.
void encode(const Recorded& message, std::string& bytes);

/// `topic` indexes `kTopics`. The message's text and pixels lie in `bytes`.
[[nodiscard]] Result<Recorded> decode_recorded(std::size_t topic, std::string_view bytes);

}  // namespace ocellus
