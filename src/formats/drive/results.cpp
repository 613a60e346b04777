#include "json.hpp"
#include "ocellus/core/numbers.hpp"
#include "ocellus/formats/drive_files.hpp"

namespace ocellus {
namespace {

Json slip_error_json(const SlipError& error) {
  return {{"direction", rounded(error.direction, 5)},
          {"speed", rounded(error.speed, 4)},
          {"turning", rounded(error.turning, 4)}};
}

Json score_as_json(const DriveScore& score) {
  Json horizons = Json::array();
  for (const HorizonError& error : score.horizons) {
    horizons.push_back({{"ahead_s", error.ahead},
                        {"constant_velocity_m", rounded(error.constant_velocity, 6)},
                        {"physics_m", rounded(error.physics, 6)},
                        {"network_m", rounded(error.network, 6)}});
  }
  Json slip;
  if (!score.steady.empty()) {
    slip = {{"moments", score.steady.size()},
            {"uncorrected", slip_error_json(score.uncorrected)},
            {"corrected", slip_error_json(score.corrected)}};
  }
  return {{"steady_error", slip}, {"horizons", horizons}};
}

}  // namespace

std::string drive_score_json(const DriveScore& score) {
  return compact(score_as_json(score)) + '\n';
}

std::string lesson_json(const DriveLesson& lesson) {
  const DriveModel& model = lesson.model;
  const Response& response = model.response;
  const auto measured = [&](double value) {
    return model.input == DriveInput::kNone ? Json() : Json(rounded(value, 5));
  };
  Json unknown = Json::array();
  for (const auto [from, to] : unknown_directions(model.slip)) {
    unknown.push_back({rounded(from, 4), rounded(to, 4)});
  }
  Json json{{"input", name_of(model.input)},
            {"seconds", rounded(lesson.seconds, 1)},
            {"latency_s", measured(response.delay)},
            {"latency_sigma_s", measured(model.delay_sigma)},
            {"motor_lag_s", measured(response.motor_lag)},
            {"total_delay_s", measured(lesson.total_delay)},
            {"grip_m_s2", response.grip < Response::kFullGrip ? measured(response.grip) : Json()},
            {"unknown_directions", unknown}};
  json.update(score_as_json(lesson.score));
  json["sizes"] = Json::array();
  for (const auto& [hidden, error] : lesson.sizes) {
    json["sizes"].push_back(
        {{"hidden", hidden.second > 0 ? Json::array({hidden.first, hidden.second})
                                      : Json::array({hidden.first})},
         {"error_m", rounded(error, 6)}});
  }
  json["problems"] = problems_json(lesson.problems);
  return compact(json) + '\n';
}

std::string drive_score_text(const DriveScore& score) {
  std::string text;
  if (!score.steady.empty()) {
    text += "\nsteady error    direction    speed      turning\n";
    for (const auto& [name, error] :
         {std::pair{"uncorrected", score.uncorrected}, {"corrected", score.corrected}}) {
      text += fmt::format("{:<14}{:>7.2f} deg{:>8.1f}%{:>7.1f} deg/m\n", name,
                          error.direction / kDegree, 100 * error.speed, error.turning / kDegree);
    }
  }
  if (!score.horizons.empty()) text += "\nahead    constant velocity     physics     network\n";
  for (const HorizonError& error : score.horizons) {
    text += fmt::format("{:>3.0f} ms{:>17.1f} mm{:>9.1f} mm{:>9.1f} mm\n", 1000 * error.ahead,
                        1000 * error.constant_velocity, 1000 * error.physics, 1000 * error.network);
  }
  return text;
}

std::string lesson_text(const DriveLesson& lesson) {
  const DriveModel& model = lesson.model;
  const Response& response = model.response;
  std::string text = fmt::format("Learned from {:.0f} s of {}.\n", lesson.seconds,
                                 model.input == DriveInput::kNone
                                     ? "poses alone"
                                     : fmt::format("poses and {}", name_of(model.input)));
  if (model.input != DriveInput::kNone) {
    text += fmt::format(
        "\nlatency       {:.0f} ms, give or take {:.1f}\nmotor lag     {:.0f} ms\n"
        "total delay   {:.0f} ms\ngrip          {}\n",
        1000 * response.delay, 1000 * model.delay_sigma, 1000 * response.motor_lag,
        1000 * lesson.total_delay,
        response.grip < Response::kFullGrip ? fmt::format("{:.1f} m/s2", response.grip)
                                            : "never reached");
  }
  text += drive_score_text(lesson.score);
  if (!lesson.sizes.empty()) text += "\nhidden units    200 ms ahead\n";
  for (const auto& [hidden, error] : lesson.sizes) {
    text += fmt::format("{:<16}{:>9.1f} mm\n", name_of(hidden), 1000 * error);
  }
  return text;
}

}  // namespace ocellus
