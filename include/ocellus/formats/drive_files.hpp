#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ocellus/drive/learn.hpp"
#include "ocellus/drive/predictor.hpp"
#include "ocellus/formats/names.hpp"
#include "ocellus/formats/recorded.hpp"
#include "ocellus/formats/ssl_packets.hpp"

// Logs of drives, and what is learned from them, as docs/driving.md gives them.

namespace ocellus {

inline constexpr Names<DriveInput, 3> kDriveInputNames{{{"poses", DriveInput::kNone},
                                                        {"commands", DriveInput::kCommands},
                                                        {"wheels", DriveInput::kWheels}}};
inline constexpr Names<SlipMethod, 2> kSlipMethodNames{
    {{"smooth", SlipMethod::kSmooth}, {"kohonen", SlipMethod::kKohonen}}};
inline constexpr Names<TrainingMethod, 2> kTrainingNames{
    {{"adam", TrainingMethod::kAdam}, {"published", TrainingMethod::kPublished}}};

[[nodiscard]] constexpr std::string_view name_of(DriveInput input) {
  return kDriveInputNames.at(static_cast<std::size_t>(input)).first;
}

/// `20`, or `45 + 15`.
[[nodiscard]] inline std::string name_of(HiddenLayers hidden) {
  return std::to_string(hidden.first) +
         (hidden.second > 0 ? " + " + std::to_string(hidden.second) : "");
}

/// Which of a match's robots a log is of.
struct RobotNumber {
  static constexpr int kYellow = 0;
  static constexpr int kBlue = 1;
  static constexpr int kBall = 2;

  int team = 0;
  int id = 0;

  friend auto operator<=>(const RobotNumber&, const RobotNumber&) = default;
};

struct LoggedRobot {
  std::optional<RobotNumber> number;  ///< None for the robot that a log is about.
  DriveLog log;
  std::vector<std::size_t> rows;  ///< Where each pose stood among all of the file's.
};

/// Sorts what a file holds by robot.
class DriveLogBuilder {
 public:
  static constexpr std::size_t kMostSamples = 10'000'000;
  static constexpr std::size_t kMostRobots = 200;

  explicit DriveLogBuilder(std::string name) : name_(std::move(name)) {}

  /// What is not a number counts as not seen, or not sent.
  [[nodiscard]] Result<> add_pose(std::optional<RobotNumber> robot, const PoseSample& sample);
  [[nodiscard]] Result<> add_input(std::optional<RobotNumber> robot, DriveInput kind,
                                   const TwistSample& sample);

  /// A packet's own times are by its camera's clock, so only `received` counts.
  [[nodiscard]] Result<> add(const SslPacket& packet, double received);
  [[nodiscard]] Result<> add(const Recorded& message);

  /// Puts all in order, and refuses what `check_log` does. With `only_changes`, a pose that is the
  /// one before again is not fresh.
  [[nodiscard]] Result<std::vector<LoggedRobot>> finish(bool only_changes = false) &&;

 private:
  [[nodiscard]] Result<LoggedRobot*> room_for(std::optional<RobotNumber> robot);
  [[nodiscard]] Result<> add_robot(std::string_view kind, int id, const PoseSample& sample,
                                   std::uint32_t camera);
  [[nodiscard]] Result<> add_scene(const RecordedScene& scene);

  std::string name_;
  std::map<std::optional<RobotNumber>, LoggedRobot> robots_;
  std::map<RobotNumber, std::pair<std::uint32_t, double>> watched_by_;  // A camera, and when last.
  std::size_t samples_ = 0;
  std::optional<double> sensed_at_;
  bool given_poses_ = false;
};

[[nodiscard]] Result<std::vector<LoggedRobot>> parse_drive_csv(std::string_view text,
                                                               std::string_view file_name);

/// Those to learn from, which a ball's is not.
void append_logs(std::vector<LoggedRobot> robots, std::vector<DriveLog>& logs);

struct PredictedRow {
  double time = 0;
  Pose pose;
  std::optional<RobotNumber> robot;
};

/// `predict_log` for all of a file's robots, in the order of time.
[[nodiscard]] std::vector<PredictedRow> predict_rows(const DriveModel& model,
                                                     std::span<const LoggedRobot> robots,
                                                     double ahead, bool adapt);
[[nodiscard]] std::string predictions_csv(std::span<const PredictedRow> rows);

/// One line of JSON, or a summary for people.
[[nodiscard]] std::string lesson_json(const DriveLesson& lesson);
[[nodiscard]] std::string lesson_text(const DriveLesson& lesson);
[[nodiscard]] std::string drive_score_json(const DriveScore& score);
[[nodiscard]] std::string drive_score_text(const DriveScore& score);

/// A page that needs no other file.
[[nodiscard]] std::string lesson_html(const DriveLesson& lesson, std::string_view profile_name);

}  // namespace ocellus
