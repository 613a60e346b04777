#include "bindings.hpp"
#include "ocellus/io/drive_log_file.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/profile_file.hpp"

namespace ocellus::python {
namespace {

using namespace py::literals;
using Triples = std::vector<std::array<double, 3>>;

/// Python's `DriveLog` is what one file holds: a robot, or a match's.
struct LogOfRobots {
  std::vector<LoggedRobot> robots;
};
using LogSource = std::variant<LogOfRobots, std::filesystem::path>;

Twist twist_from(const std::array<double, 3>& values) { return {values[0], values[1], values[2]}; }

std::vector<LoggedRobot> robots_in(const LogSource& source) {
  if (const auto* log = std::get_if<LogOfRobots>(&source)) return log->robots;
  std::vector<Problem> notes;
  auto robots = unlocked([&] {
    return load_drive_log(std::get<std::filesystem::path>(source),
                          [&](const Problem& note) { notes.push_back(note); });
  });
  for (const Problem& note : notes) warn(note);
  return robots;
}

using LogSources = std::variant<LogSource, std::vector<LogSource>>;

std::vector<DriveLog> logs_in(const LogSources& sources) {
  const auto* one = std::get_if<LogSource>(&sources);
  std::vector<DriveLog> logs;
  for (const LogSource& source : one != nullptr ? std::vector{*one} : std::get<1>(sources)) {
    append_logs(robots_in(source), logs);
  }
  return logs;
}

LogOfRobots log_from_rows(const std::vector<double>& times, const Triples& poses,
                          const std::optional<Triples>& commands,
                          const std::optional<Triples>& wheels, const std::string& name) {
  for (const Triples* rows : {&poses, commands ? &*commands : &poses, wheels ? &*wheels : &poses}) {
    if (rows->size() == times.size()) continue;
    unwrap<void>(fail("bad_log", "{} has {} times, but {} rows of poses, commands or wheels", name,
                      times.size(), rows->size()));
  }
  DriveLogBuilder builder(name);
  for (std::size_t i = 0; i < times.size(); ++i) {
    unwrap(builder.add_pose({}, {times[i], {{poses[i][0], poses[i][1]}, poses[i][2]}}));
    if (commands)
      unwrap(builder.add_input({}, DriveInput::kCommands, {times[i], twist_from((*commands)[i])}));
    if (wheels)
      unwrap(builder.add_input({}, DriveInput::kWheels, {times[i], twist_from((*wheels)[i])}));
  }
  return {unwrap(std::move(builder).finish(true))};
}

template <class T, std::size_t N>
T method_named(const Names<T, N>& names, std::string_view word, std::string_view option) {
  for (const auto& [name, value] : names) {
    if (name == word) return value;
  }
  return unwrap<T>(fail("bad_option", "{} must be '{}' or '{}', not '{}'", option, names[0].first,
                        names[1].first, word));
}

DriveLesson learn_from(const LogSources& sources, std::string_view slip, std::string_view training,
                       const std::optional<std::vector<int>>& hidden, bool network, double effort,
                       bool sizes, std::uint64_t seed) {
  DriveOptions options{.slip = method_named(kSlipMethodNames, slip, "slip"),
                       .network = network,
                       .training = method_named(kTrainingNames, training, "training"),
                       .effort = effort,
                       .compare_sizes = sizes,
                       .seed = seed};
  if (hidden) {
    if (hidden->empty() || hidden->size() > 2) {
      unwrap<void>(fail("bad_option", "hidden lists the units of one or two layers"));
    }
    options.hidden = {hidden->front(), hidden->size() == 2 ? hidden->back() : 0};
  }
  const std::vector<DriveLog> logs = logs_in(sources);
  return unlocked([&] { return learn_drive(logs, options); });
}

double checked_ahead(double ahead) {
  if (ahead >= 0 && ahead <= PosePredictor::kFarthest) return ahead;
  return unwrap<double>(fail("bad_option", "ahead must be from 0 to {} seconds, not {}",
                             PosePredictor::kFarthest, ahead));
}

py::object as_dictionary(const std::string& json) {
  return py::module_::import("json").attr("loads")(json);
}

py::list predicted_rows(const DriveModel& model, const LogSource& source, double ahead,
                        bool adapt) {
  const std::vector<LoggedRobot> robots = robots_in(source);
  const auto rows =
      unlocked([&, seconds = checked_ahead(ahead)]() -> Result<std::vector<PredictedRow>> {
        return predict_rows(model, robots, seconds, adapt);
      });
  py::list list;
  for (const auto& [time, pose, robot] : rows) {
    const auto [x, y, heading] = as_tuple(pose);
    list.append(robot ? py::make_tuple(time, x, y, heading, robot->team, robot->id)
                      : py::make_tuple(time, x, y, heading));
  }
  return list;
}

void bind_drive_model(py::module_& module) {
  using Self = const DriveModel&;
  const auto measured = [](auto value) {
    return [=](Self self) -> std::optional<double> {
      if (self.input == DriveInput::kNone) return std::nullopt;
      return value(self);
    };
  };
  py::class_<DriveModel> drive(module, "Drive", "What a robot has learned of driving.");
  drive.def(py::init(), "A flawless robot, with no delay.")
      .def_static(
          "load",
          [](const std::filesystem::path& path) {
            return unlocked([&] { return load_drive(path); });
          },
          "path"_a)
      .def(
          "save",
          [](Self self, const std::filesystem::path& path) {
            unlocked([&] { return save_drive(self, path); });
          },
          "path"_a, "Saves it into a profile, and keeps all else that is there.")
      .def_property_readonly("input", [](Self self) { return name_of(self.input); })
      .def_property_readonly("latency", measured([](Self self) { return self.response.delay; }))
      .def_property_readonly("latency_sigma", measured([](Self self) { return self.delay_sigma; }))
      .def_property_readonly("motor_lag",
                             measured([](Self self) { return self.response.motor_lag; }))
      .def_property_readonly("unknown_directions",
                             [](Self self) {
                               py::list ranges;
                               for (const auto [from, to] : unknown_directions(self.slip)) {
                                 ranges.append(py::make_tuple(from, to));
                               }
                               return ranges;
                             })
      .def(
          "corrected",
          [](Self self, const std::array<double, 3>& wanted) {
            const auto [forward, left, spin] = self.slip.corrected(twist_from(wanted));
            return std::tuple(forward, left, spin);
          },
          "velocity"_a, "The command that gives this (forward, left, spin) despite slip.")
      .def("predict", &predicted_rows, "log"_a, "ahead"_a, py::kw_only(), "adapt"_a = true,
           "(t, x, y, theta) for each fresh pose; for a match, the team and id follow.")
      .def(
          "score",
          [](Self self, const LogSources& sources) {
            const std::vector<DriveLog> logs = logs_in(sources);
            return as_dictionary(
                drive_score_json(unlocked([&] { return score_drive(self, logs); })));
          },
          "logs"_a, "What 'ocellus drive score --json' prints.");
  show_attributes(drive, {"input", "latency", "motor_lag"});
}

void bind_predictor(py::module_& module) {
  py::class_<PosePredictor>(module, "Predictor", "Predicts one robot's poses as they arrive.")
      .def(py::init([](const DriveModel& model, bool poses_alone, bool adapt) {
             return PosePredictor(model, {poses_alone, adapt});
           }),
           "drive"_a, py::kw_only(), "poses_alone"_a = false, "adapt"_a = true)
      .def(
          "add_input",
          [](PosePredictor& self, double time, const std::array<double, 3>& input) {
            self.add_input(time, twist_from(input));
          },
          "t"_a, "velocity"_a, "A command as it was sent, or what the wheels measured.")
      .def(
          "add_pose",
          [](PosePredictor& self, double time, const PoseTuple& pose) {
            self.add_pose(time, as_pose(pose));
          },
          "t"_a, "pose"_a)
      .def(
          "predict",
          [](const PosePredictor& self, double ahead) {
            const std::optional<PosePrediction> found = self.predict(checked_ahead(ahead));
            return found ? std::optional(as_tuple(found->pose)) : std::nullopt;
          },
          "ahead"_a, "The pose that will be seen so long after the newest. None before the first.");
}

}  // namespace

void bind_drive(py::module_& module) {
  py::class_<LogOfRobots>(module, "DriveLog",
                          "A drive: a row for each time. NaN is a missing value.")
      .def(py::init(&log_from_rows), "t"_a, "poses"_a, py::kw_only(), "commands"_a = py::none(),
           "wheels"_a = py::none(), "name"_a = "the log");
  bind_drive_model(module);
  bind_predictor(module);
  py::class_<DriveLesson>(module, "DriveLesson", "What learn_drive() found.")
      .def_readonly("drive", &DriveLesson::model)
      .def_readonly("problems", &DriveLesson::problems)
      .def_property_readonly(
          "figures", [](const DriveLesson& self) { return as_dictionary(lesson_json(self)); },
          "What 'ocellus drive learn --json' prints.")
      .def(
          "report",
          [](const DriveLesson& self, std::string_view title) { return lesson_html(self, title); },
          "title"_a = "the robot", "The page of 'ocellus drive learn --report', as HTML.")
      .def("__str__", &lesson_text);
  module.def("learn_drive", &learn_from, "logs"_a, py::kw_only(), "slip"_a = "smooth",
             "training"_a = "adam", "hidden"_a = py::none(), "network"_a = true, "effort"_a = 1.0,
             "sizes"_a = false, "seed"_a = 0,
             "Learns latency, slip and prediction from files or DriveLogs.");
}

}  // namespace ocellus::python
