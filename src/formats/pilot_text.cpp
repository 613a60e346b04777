#include "ocellus/formats/pilot_text.hpp"

#include <fmt/format.h>

#include <map>

#include "json.hpp"

namespace ocellus {

std::string drive_log_csv(const DriveLog& log) {
  struct Row {
    const Pose* pose = nullptr;
    const Twist* command = nullptr;
    const Twist* wheels = nullptr;
  };
  constexpr double kTicksASecond = 1e5;
  const double start = log.poses.empty() ? 0 : log.poses.front().time;
  std::map<std::int64_t, Row> rows;
  const auto row_at = [&](double time) -> Row& {
    return rows[std::llround(kTicksASecond * (time - start))];
  };
  for (const PoseSample& sample : log.poses) row_at(sample.time).pose = &sample.pose;
  for (const TwistSample& sample : log.commands) row_at(sample.time).command = &sample.twist;
  for (const TwistSample& sample : log.wheels) row_at(sample.time).wheels = &sample.twist;

  std::string text = "t,x,y,theta,fresh,cmd_vx,cmd_vy,cmd_w";
  text += log.wheels.empty() ? "\n" : ",odo_vx,odo_vy,odo_w\n";
  const auto put = [&](double a, double b, double c) {
    text += fmt::format(",{:.5f},{:.5f},{:.5f}", rounded(a, 5), rounded(b, 5), rounded(c, 5));
  };
  const Pose* pose = nullptr;
  Twist command{};
  Twist wheels{};
  for (const auto& [ticks, row] : rows) {
    if (row.pose != nullptr) pose = row.pose;
    if (row.command != nullptr) command = *row.command;
    if (row.wheels != nullptr) wheels = *row.wheels;
    if (pose == nullptr) continue;
    text += fmt::format("{:.5f}", static_cast<double>(ticks) / kTicksASecond);
    put(pose->position.x, pose->position.y, pose->heading);
    text += row.pose != nullptr ? ",1" : ",0";
    put(command.forward, command.left, command.spin);
    if (!log.wheels.empty()) put(wheels.forward, wheels.left, wheels.spin);
    text += '\n';
  }
  return text;
}

std::string pilot_json(const Pilot& pilot, double time) {
  const auto list_of = [](std::initializer_list<double> values) {
    Json list = Json::array();
    for (const double value : values) list.push_back(rounded(value, 4));
    return list;
  };
  const auto pose_of = [&](const Pose& pose) {
    return list_of({pose.position.x, pose.position.y, pose.heading});
  };
  const std::span<const TimedPose> seen = pilot.senses().poses;
  const std::optional<Pose> predicted = pilot.pose();
  const Twist command = pilot.command();
  Json path = Json::array();
  for (const Vec2 point : pilot.route().path) path.push_back(list_of({point.x, point.y}));
  return compact({{"t", rounded(time, 4)},
                  {"status", name_of(pilot.status())},
                  {"seen", seen.empty() ? Json() : pose_of(seen.back().pose)},
                  {"predicted", predicted ? pose_of(*predicted) : Json()},
                  {"command", list_of({command.forward, command.left, command.spin})},
                  {"path", path}});
}

}  // namespace ocellus
