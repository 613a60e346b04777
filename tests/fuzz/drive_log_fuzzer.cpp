#include "fuzzer.hpp"
#include "ocellus/formats/drive_files.hpp"

void ocellus::fuzz(std::string_view input) {
  auto robots = parse_drive_csv(input, "log");
  if (!robots) return;
  for (const PredictedRow& row : predict_rows({}, *robots, 0.2, true)) {
    require(std::isfinite(row.pose.position.x + row.pose.position.y + row.pose.heading));
  }
  std::vector<DriveLog> logs;
  append_logs(*std::move(robots), logs);
  const auto lesson = learn_drive(logs, {.network = false});
  if (lesson) require(lesson_html(*lesson, "robot").find("nan") == std::string::npos);
}
