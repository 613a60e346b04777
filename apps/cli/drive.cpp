#include <memory>

#include "command.hpp"
#include "console.hpp"
#include "ocellus/io/drive_log_file.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/outputs.hpp"
#include "ocellus/io/profile_file.hpp"

namespace ocellus::cli {
namespace {

struct DriveArguments {
  std::vector<std::string> logs;
  std::string profile;
  std::optional<std::string> report;
  DriveOptions options;
  double ahead = 0;
  bool physics = false;
  bool fixed = false;
  bool json = false;
};

void tell_of_log(const Problem& problem) { tell("note", problem.message); }

Result<std::vector<DriveLog>> read_logs(const std::vector<std::string>& paths) {
  std::vector<DriveLog> logs;
  for (const std::string& path : paths) {
    Result<std::vector<LoggedRobot>> robots = load_drive_log(path, tell_of_log);
    if (!robots) return fail(robots.error());
    append_logs(*std::move(robots), logs);
  }
  return logs;
}

Result<> check_drive_outputs(const DriveArguments& arguments) {
  InputGuard inputs;
  for (const std::string& log : arguments.logs) inputs.protect(log);
  if (const auto& report = arguments.report) {
    // A log that follows --report would otherwise be taken for its file.
    if (const std::string name = ascii_lower(*report);
        !name.ends_with(".html") && !name.ends_with(".htm")) {
      return fail("usage", "--report writes a page, so {} should end in .html", *report);
    }
    if (same_place(*report, arguments.profile)) {
      return fail("usage", "--report and -o both name {}", *report);
    }
    Result<> free = inputs.check(*report).and_then([&] { return check_writable(*report); });
    if (!free) return free;
  }
  return inputs.check(arguments.profile)
      .and_then([&] { return inputs.check(backup_path(arguments.profile)); })
      .and_then([&] { return profile_to_replace(arguments.profile).map([](const auto&) {}); });
}

Result<> learn_from_logs(DriveArguments arguments) {
  if (arguments.report == "") {
    arguments.report = std::filesystem::path(arguments.profile).replace_extension(".drive.html");
  }
  arguments.options.network = !arguments.physics;
  const Result<DriveLesson> lesson =
      check_drive_outputs(arguments)
          .and_then([&] { return read_logs(arguments.logs); })
          .and_then([&](const auto& logs) { return learn_drive(logs, arguments.options); });
  if (!lesson) return fail(lesson.error());
  if (Result<> saved = save_drive(lesson->model, arguments.profile); !saved) return saved;
  if (arguments.report) {
    const std::string name = std::filesystem::path(arguments.profile).filename();
    Result<> written = write_file(*arguments.report, lesson_html(*lesson, name));
    if (!written) return written;
  }
  if (arguments.json) return print(lesson_json(*lesson));
  for (const Problem& problem : lesson->problems) tell_of_log(problem);
  return print(fmt::format("{}\nSaved {}{}.\n", lesson_text(*lesson), arguments.profile,
                           arguments.report ? " and " + *arguments.report : ""));
}

void note_missing_input(const DriveModel& model, const DriveLog& log) {
  if (model.input == DriveInput::kNone || !log.samples_of(model.input).empty()) return;
  tell("note", fmt::format("{} has no {}, which the profile learned from, so it is predicted from "
                           "its poses alone",
                           log.name, name_of(model.input)));
}

Result<> predict_from_log(const DriveArguments& arguments) {
  Result<DriveModel> model = load_drive(arguments.profile);
  if (!model) return fail(model.error());
  if (arguments.physics) {
    model->own.reset();
    model->others.reset();
  }
  const auto robots = load_drive_log(arguments.logs.front(), tell_of_log);
  if (!robots) return fail(robots.error());
  if (!robots->front().number) note_missing_input(*model, robots->front().log);
  return print(predictions_csv(predict_rows(*model, *robots, arguments.ahead, !arguments.fixed)));
}

Result<> score_on_logs(const DriveArguments& arguments) {
  const Result<DriveModel> model = load_drive(arguments.profile);
  if (!model) return fail(model.error());
  return read_logs(arguments.logs)
      .and_then([&](const auto& logs) { return score_drive(*model, logs); })
      .and_then([&](const DriveScore& score) {
        return print(arguments.json ? drive_score_json(score) : drive_score_text(score).substr(1));
      });
}

CLI::Option* add_logs(CLI::App& command, DriveArguments& arguments) {
  return command.add_option("LOG", arguments.logs, "A CSV file, an SSL log or a recording")
      ->required()
      ->type_name("");
}

void add_learning_options(CLI::App& command, const std::shared_ptr<DriveArguments>& arguments) {
  DriveOptions& options = arguments->options;
  add_logs(command, *arguments);
  command.add_option("-o,--output", arguments->profile, "The profile. All else in it is kept")
      ->required()
      ->type_name("PROFILE");
  command
      .add_option_function<std::string>(
          "--report", [=](const std::string& path) { arguments->report = path; },
          "Plot what was learned; by default beside the profile")
      ->expected(0, 1)
      ->type_name("[FILE.html]");
  command.add_flag("--json", arguments->json, "Print the result as JSON");
  add_choice(command, "--slip", kSlipMethodNames, options.slip, "How the slip map is learned");
  add_choice(command, "--training", kTrainingNames, options.training, "How networks are trained");
  // As one word, since a list would take a log that follows for its second number.
  const auto choose = [=](const std::string& given) {
    const std::vector<std::string> words = CLI::detail::split(given, ',');
    std::array<int, 2> units{};
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (i == units.size() || !CLI::detail::lexical_cast(words[i], units[i]) || units[i] < 1 ||
          units[i] > Network::kMostUnits) {
        throw CLI::ValidationError(
            "--hidden", fmt::format("'{}' should be one or two numbers from 1 to {}", given,
                                    Network::kMostUnits));
      }
    }
    arguments->options.hidden = {units[0], units[1]};
  };
  command
      .add_option_function<std::string>("--hidden", choose,
                                        "Train one network, of one or two hidden layers")
      ->type_name("N[,N]");
  command.add_flag("--sizes", options.compare_sizes, "Also report the error by network size");
  command.add_option("--effort", options.effort, "Train for this many times as long")
      ->check(between(0.01, 100))
      ->type_name("X");
  command.add_flag("--physics", arguments->physics, "Train no network")->excludes("--sizes");
  command.add_option("--seed", options.seed, "For training's random choices")->type_name("N");
}

}  // namespace

Command add_drive(CLI::App& app) {
  const auto arguments = std::make_shared<DriveArguments>();
  CLI::App* command = app.add_subcommand("drive", "Learn latency and slip, and predict poses");
  command->require_subcommand(1);
  CLI::App* learn = command->add_subcommand("learn", "Learn from logs of driving");
  add_learning_options(*learn, arguments);

  CLI::App* predict =
      command->add_subcommand("predict", "Print the poses that will be seen, as CSV");
  add_logs(*predict, *arguments)->expected(1);
  predict->add_option("--ahead", arguments->ahead, "Seconds after each fresh pose")
      ->required()
      ->check(between(0, PosePredictor::kFarthest))
      ->type_name("S");
  predict->add_flag("--physics", arguments->physics, "Use no network");
  predict->add_flag("--fixed", arguments->fixed, "Do not adapt along the way");

  CLI::App* score = command->add_subcommand("score", "Measure a profile's errors on other logs");
  add_logs(*score, *arguments);
  score->add_flag("--json", arguments->json, "Print the result as JSON");
  for (CLI::App* user : {predict, score}) {
    user->add_option("--profile", arguments->profile, "From 'drive learn'")
        ->required()
        ->type_name("PROFILE");
  }
  command->footer(R"(Example:
  ocellus drive learn monday.csv tuesday.csv -o robot.json --report
  ocellus drive predict match.csv --profile robot.json --ahead 0.2

A CSV log, in seconds, metres and radians, with commands in the robot frame:
  t,x,y,theta,cmd_vx,cmd_vy,cmd_w)");
  return {command, [=] {
            if (learn->parsed()) return learn_from_logs(*arguments);
            return predict->parsed() ? predict_from_log(*arguments) : score_on_logs(*arguments);
          }};
}

}  // namespace ocellus::cli
