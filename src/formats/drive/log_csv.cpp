#include <fmt/format.h>

#include <algorithm>

#include "csv.hpp"
#include "ocellus/formats/drive_files.hpp"
#include "ocellus/formats/text.hpp"

namespace ocellus {
namespace {

enum LogColumn {
  kT,
  kX,
  kY,
  kTheta,
  kFresh,
  kCommand,
  kWheels = kCommand + 3,
  kTeam = kWheels + 3,
  kId
};
constexpr std::array<std::string_view, kId + 1> kLogColumns{
    "t",     "x",      "y",      "theta", "fresh", "cmd_vx", "cmd_vy",
    "cmd_w", "odo_vx", "odo_vy", "odo_w", "team",  "id"};

/// A row in the order of `kLogColumns`. What it lacks is not a number.
using LogRow = std::array<double, kLogColumns.size()>;

bool is_among(std::span<const std::string_view> found, int column) {
  return std::ranges::find(found, kLogColumns[column]) != found.end();
}

Result<> check_columns(std::span<const std::string_view> found, std::string_view file_name) {
  const auto whole = [&](int first, int count, bool needed) -> Result<> {
    const auto group = std::span(kLogColumns).subspan(first, count);
    std::vector<std::string_view> missing;
    for (int i = first; i < first + count; ++i) {
      if (!is_among(found, i)) missing.push_back(kLogColumns[i]);
    }
    if (missing.empty() || (!needed && missing.size() == group.size())) return {};
    return fail("missing_column", "{} has no column {}; its header needs all of {}", file_name,
                fmt::join(missing, " or "), fmt::join(group, ", "));
  };
  return whole(kT, 4, true).and_then([&] { return whole(kCommand, 3, false); }).and_then([&] {
    return whole(kWheels, 3, false);
  });
}

Result<double> value_in(const std::string& cell, int column) {
  if (const std::optional<double> number = csv::number_in(cell)) return *number;
  const std::string word = ascii_lower(cell);
  if (column == kFresh && (word == "true" || word == "false")) return word == "true" ? 1 : 0;
  const bool blank =
      word.empty() || word == "nan" || word == "-nan" || word == "na" || word == "#n/a";
  if (blank && column != kT) return std::nan("");
  constexpr std::size_t kShown = 30;
  return fail("", "{} should be a number, not '{}'", kLogColumns[column], cell.substr(0, kShown));
}

Result<> add_row(const LogRow& row, DriveLogBuilder& builder) {
  std::optional<RobotNumber> robot;
  if (!std::isnan(row[kTeam]) || !std::isnan(row[kId])) {
    const auto number = [&](int column) { return std::isnan(row[column]) ? 0 : row[column]; };
    for (const int column : {kTeam, kId}) {
      if (std::abs(number(column)) > 1e6 || number(column) != std::round(number(column))) {
        return fail("", "{} should be a whole number up to a million", kLogColumns[column]);
      }
    }
    robot = {static_cast<int>(number(kTeam)), static_cast<int>(number(kId))};
  }
  const auto input = [&](DriveInput kind, int first) {
    return builder.add_input(robot, kind, {row[kT], {row[first], row[first + 1], row[first + 2]}});
  };
  return input(DriveInput::kCommands, kCommand)
      .and_then([&] { return input(DriveInput::kWheels, kWheels); })
      .and_then([&]() -> Result<> {
        if (row[kFresh] == 0) return {};
        return builder.add_pose(robot, {row[kT], {{row[kX], row[kY]}, row[kTheta]}});
      });
}

}  // namespace

Result<std::vector<LoggedRobot>> parse_drive_csv(std::string_view text,
                                                 std::string_view file_name) {
  const std::vector<std::string_view> found = csv::columns_among(text, kLogColumns);
  // What is not text at all is for the reader to name.
  if (text.find('\0') == text.npos) {
    if (const Result<> whole = check_columns(found, file_name); !whole) return fail(whole.error());
  }
  std::vector<int> places;
  for (int column = 0; column < std::ssize(kLogColumns); ++column) {
    if (is_among(found, column)) places.push_back(column);
  }
  std::array<bool, kLogColumns.size()> filled{};
  DriveLogBuilder builder{std::string(file_name)};
  const auto take = [&](const csv::Row& cells) -> Result<> {
    // Logs that were joined repeat their header.
    if (ascii_lower(cells.cells.front()) == kLogColumns.front()) {
      return fail("", "the header comes again; give each drive as a file of its own");
    }
    LogRow row;
    row.fill(std::nan(""));
    for (std::size_t i = 0; i < places.size(); ++i) {
      const Result<double> value = value_in(cells.cells[i], places[i]);
      if (!value) return fail(value.error());
      row[places[i]] = *value;
      filled[places[i]] |= !std::isnan(*value);
    }
    return add_row(row, builder);
  };
  const Result<> read = csv::read(text, {"bad_log", found, true, true}, file_name, take);
  if (!read) return fail(read.error());
  for (const int first : {kX, kCommand, kWheels}) {
    const auto group = std::span(filled).subspan(first, 3);
    const auto empty = std::ranges::find(group, false);
    if (empty == group.end() || std::ranges::count(group, true) == 0) continue;
    return fail("missing_column", "{}: the column {} is empty; if there is no such motion, write 0",
                file_name, kLogColumns[first + (empty - group.begin())]);
  }
  // A match's table has a row only for a sighting.
  return std::move(builder).finish(!is_among(found, kFresh) && !is_among(found, kId));
}

std::vector<PredictedRow> predict_rows(const DriveModel& model, std::span<const LoggedRobot> robots,
                                       double ahead, bool adapt) {
  std::vector<std::pair<std::size_t, PredictedRow>> numbered;
  for (const LoggedRobot& robot : robots) {
    const std::vector<PosePrediction> predictions = predict_log(model, robot.log, ahead, adapt);
    for (std::size_t i = 0; i < predictions.size(); ++i) {
      numbered.push_back(
          {robot.rows[i], {robot.log.poses[i].time, predictions[i].pose, robot.number}});
    }
  }
  std::ranges::sort(numbered, {},
                    [](const auto& row) { return std::pair(row.second.time, row.first); });
  std::vector<PredictedRow> rows(numbered.size());
  std::ranges::transform(numbered, rows.begin(), [](const auto& row) { return row.second; });
  return rows;
}

std::string predictions_csv(std::span<const PredictedRow> rows) {
  const bool match =
      std::ranges::any_of(rows, [](const PredictedRow& row) { return row.robot.has_value(); });
  std::string text = match ? "t,x,y,theta,team,id\n" : "t,x,y,theta\n";
  for (const auto& [time, pose, robot] : rows) {
    text += fmt::format("{},{:.6f},{:.6f},{:.6f}", time, rounded(pose.position.x, 6),
                        rounded(pose.position.y, 6), rounded(pose.heading, 6));
    if (match) text += robot ? fmt::format(",{},{}", robot->team, robot->id) : ",,";
    text += '\n';
  }
  return text;
}

}  // namespace ocellus
