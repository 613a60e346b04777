#include <algorithm>
#include <numeric>

#include "json_entry.hpp"
#include "ocellus/formats/drive_files.hpp"

namespace ocellus {
namespace {

/// Orders the poses by time, with their rows.
void sort_poses(LoggedRobot& robot, bool only_changes) {
  const std::vector<PoseSample> poses = std::exchange(robot.log.poses, {});
  const std::vector<std::size_t> rows = std::exchange(robot.rows, {});
  std::vector<std::size_t> order(poses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return poses[i].time; });
  std::vector<PoseSample>& kept = robot.log.poses;
  for (const std::size_t i : order) {
    if (only_changes && !kept.empty() && kept.back().pose.position == poses[i].pose.position &&
        kept.back().pose.heading == poses[i].pose.heading) {
      continue;
    }
    kept.push_back(poses[i]);
    robot.rows.push_back(rows[i]);
  }
}

}  // namespace

Result<LoggedRobot*> DriveLogBuilder::room_for(std::optional<RobotNumber> robot) {
  LoggedRobot& logged = robots_[robot];
  logged.number = robot;
  if (++samples_ > kMostSamples || robots_.size() > kMostRobots) {
    return fail("log_too_large", "a log holds at most {} poses and inputs, of {} robots; split {}",
                kMostSamples, kMostRobots, name_);
  }
  return &logged;
}

Result<> DriveLogBuilder::add_pose(std::optional<RobotNumber> robot, const PoseSample& sample) {
  const auto [position, heading] = sample.pose;
  if (std::isnan(sample.time + position.x + position.y + heading)) return {};
  return room_for(robot).map([&](LoggedRobot* logged) {
    logged->log.poses.push_back(sample);
    logged->rows.push_back(samples_);
  });
}

Result<> DriveLogBuilder::add_input(std::optional<RobotNumber> robot, DriveInput kind,
                                    const TwistSample& sample) {
  const auto [forward, left, spin] = sample.twist;
  if (std::isnan(sample.time + forward + left + spin)) return {};
  return room_for(robot).map([&](LoggedRobot* logged) {
    (kind == DriveInput::kWheels ? logged->log.wheels : logged->log.commands).push_back(sample);
  });
}

Result<> DriveLogBuilder::add_robot(std::string_view kind, int id, const PoseSample& sample,
                                    std::uint32_t camera) {
  // Cameras that overlap disagree by centimetres, so one keeps a robot for as long as it sees it.
  constexpr double kHandOver = 0.04;
  const RobotNumber robot{kind == "robot_blue" ? RobotNumber::kBlue : RobotNumber::kYellow, id};
  auto& [watcher, since] = watched_by_.try_emplace(robot, camera, sample.time).first->second;
  if (watcher != camera && std::abs(sample.time - since) < kHandOver) return {};
  watcher = camera;
  since = sample.time;
  return add_pose(robot, sample);
}

Result<> DriveLogBuilder::add(const SslPacket& packet, double received) {
  if (!packet.detection) return {};
  for (const SeenObject& seen : packet.detection->objects) {
    if (!seen.id || !seen.position) continue;
    const PoseSample sample{received, {*seen.position, seen.heading.value_or(0)}};
    Result<> added = add_robot(seen.kind, *seen.id, sample, packet.detection->stamp.camera);
    if (!added) return added;
  }
  return {};
}

Result<> DriveLogBuilder::add_scene(const RecordedScene& scene) try {
  const Json json = parse_bounded(scene.json);
  const JsonEntry entry(json, "");
  const double arrival = std::max(scene.time, sensed_at_.value_or(scene.time));
  for (const JsonEntry& object : entry["objects"].items()) {
    if (!object.has("id") || !object.has("position") || !object.has("heading")) continue;
    const auto [x, y] = object["position"].numbers<2>();
    Result<> added = add_robot(object["kind"].text(), object["id"].whole_number(0, 9999),
                               {arrival, {{x, y}, object["heading"].number()}}, 0);
    if (!added) return added;
  }
  if (given_poses_ || !entry.has("pose")) return {};
  const auto [x, y, heading] = entry["pose"].numbers<3>();
  return add_pose(std::nullopt, {arrival, {{x, y}, heading}});
} catch (const JsonMistake& mistake) {
  return fail("damaged_recording", "{}: a scene is wrong: {}", name_, mistake.what());
} catch (const Json::exception&) {
  return fail("damaged_recording", "{}: a scene is not JSON", name_);
}

Result<> DriveLogBuilder::add(const Recorded& message) {
  if (const auto* command = std::get_if<RecordedCommand>(&message)) {
    return add_input(std::nullopt, DriveInput::kCommands, {command->time, command->twist});
  }
  if (const auto* seen = std::get_if<TimedPose>(&message)) {
    given_poses_ = true;
    return add_pose(std::nullopt, {seen->time, seen->pose});
  }
  if (const auto* scene = std::get_if<RecordedScene>(&message)) return add_scene(*scene);
  if (const auto* sense = std::get_if<RecordedSense>(&message)) sensed_at_ = sense->time;
  return {};
}

Result<std::vector<LoggedRobot>> DriveLogBuilder::finish(bool only_changes) && {
  std::vector<LoggedRobot> robots;
  for (auto& [number, robot] : robots_) {
    if (robot.log.poses.empty()) continue;
    robot.log.name = name_;
    if (number) robot.log.name += fmt::format(" (team {}, robot {})", number->team, number->id);
    sort_poses(robot, only_changes);
    put_in_order(robot.log);
    if (const Result<> sound = check_log(robot.log); !sound) return fail(sound.error());
    robots.push_back(std::move(robot));
  }
  if (robots.empty()) return fail("no_poses", "{} holds no fresh pose of a robot", name_);
  return robots;
}

void append_logs(std::vector<LoggedRobot> robots, std::vector<DriveLog>& logs) {
  for (LoggedRobot& robot : robots) {
    if (!robot.number || robot.number->team != RobotNumber::kBall)
      logs.push_back(std::move(robot.log));
  }
}

}  // namespace ocellus
