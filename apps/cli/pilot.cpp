// `ocellus pilot`: the test drive, and driving to goals.

#include "ocellus/robot/pilot.hpp"

#include <fmt/format.h>

#include "console.hpp"
#include "ocellus/formats/pilot_text.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/profile_file.hpp"
#include "ocellus/robot/test_drive.hpp"
#include "pilot_robot.hpp"

namespace ocellus::cli {
namespace {

struct PilotArguments {
  RobotArguments robot;
  std::string profile;

  std::string log;
  TestDriveOptions test;

  std::vector<std::string> goals;
  std::vector<std::string> keep_out;
  PilotOptions pilot;
  double patience = 30;
  bool train = false;
  bool json = false;
};

/// From `least` to `most` numbers with commas between them. `form` shows the user how.
Result<std::vector<double>> listed_metres(const std::string& text, std::size_t least,
                                          std::size_t most, std::string_view form) {
  std::vector<double> numbers;
  bool is_sound = true;
  for (const std::string& part : CLI::detail::split(text, ',')) {
    double& number = numbers.emplace_back();
    is_sound = is_sound && CLI::detail::lexical_cast(part, number) && std::abs(number) <= 30;
  }
  if (is_sound && numbers.size() >= least && numbers.size() <= most) return numbers;
  return fail("usage", "'{}' should be {}, in metres and radians up to 30", text, form);
}

Result<> check_log_place(const std::string& path) {
  std::error_code ignored;
  const bool holds_something = std::filesystem::is_regular_file(path, ignored) &&
                               std::filesystem::file_size(path, ignored) > 0;
  if (holds_something && !read_head(path, 12).value_or("").starts_with("t,x,y,theta,")) {
    return fail("would_overwrite", "{} is not a drive's log, so nothing is written to it", path);
  }
  return check_writable(path);
}

Result<> make_test_drive(const PilotArguments& arguments) {
  if (Result<> free = check_log_place(arguments.log); !free) return free;
  const Result<Profile> profile =
      arguments.profile.empty() ? Result<Profile>{} : load_profile(arguments.profile);
  if (!profile) return fail(profile.error());
  const auto robot = open_robot(arguments.robot, *profile);
  if (!robot) return fail(robot.error());
  TestDriveOptions options = arguments.test;
  options.bounds = zone_of(arguments.robot.bounds);
  options.limits = arguments.robot.limits;
  Result<TestDrive> drive = TestDrive::start((*robot)->body(), options);
  if (!drive) return fail("usage", "{}", drive.error().message);

  Result<> driven;
  while (driven && !drive->is_over()) {
    driven = (*robot)->next_cycle().and_then([&](double now) { return drive->cycle(now); });
  }
  // A drive that ended early may still be worth learning from, but not worth an earlier log.
  const DriveLog& log = drive->log();
  const double seconds = log.poses.empty() ? 0 : log.poses.back().time - log.poses.front().time;
  std::error_code ignored;
  const std::string path = !driven && std::filesystem::exists(arguments.log, ignored)
                               ? arguments.log + ".part"
                               : arguments.log;
  if (!driven && seconds < TestDriveOptions::kLeastSeconds) return driven;
  std::ignore = (*robot)->body().drive({}, log.commands.back().time);
  if (Result<> saved = write_file(path, drive_log_csv(log), Durability::kSynced); !saved) {
    return saved;
  }
  return print(fmt::format("Saved {}: {:.1f} s, with {}. Next:\n  ocellus drive learn {} -o {}\n",
                           path, seconds, counted(log.poses.size(), "pose"), path,
                           arguments.profile.empty() ? "robot.json" : arguments.profile))
      .and_then([&] { return driven; });
}

/// What the camera saw of the way to one goal.
class Journey {
 public:
  void note(const Senses& senses, double radius) {
    constexpr double kTogether = 0.01;
    for (const TimedPose& seen : senses.poses) {
      last_ = seen.pose.position;
      for (const OtherRobot& other : senses.others) {
        if (std::abs(other.time - seen.time) > kTogether) continue;
        gap_ = std::min(gap_, norm(other.position - last_) - radius - other.radius);
      }
    }
  }

  [[nodiscard]] std::string text(Vec2 goal, double seconds) const {
    const std::string gap =
        std::isfinite(gap_) ? fmt::format("; least gap to a robot {:.0f} mm", 1000 * gap_) : "";
    return fmt::format("At {},{} after {:.2f} s, seen {:.0f} mm off{}.\n", goal.x, goal.y, seconds,
                       1000 * norm(last_ - goal), gap);
  }

 private:
  Vec2 last_;
  double gap_ = std::numeric_limits<double>::infinity();
};

std::string_view why_not_there(PilotStatus status) {
  if (status == PilotStatus::kLost)
    return "the robot is not seen; check what watches it, and its id";
  if (status == PilotStatus::kNoRoute) return "there is no way there";
  if (status == PilotStatus::kBlocked) return "that place is taken, kept out or beyond the bounds";
  return "it is still on its way; allow more --seconds, or if it hunts about, raise --settling";
}

/// `epoch` is the time of the first cycle of all.
Result<> visit_goal(const std::vector<double>& goal, const PilotArguments& arguments,
                    DrivenRobot& robot, Pilot& pilot, std::optional<double>& epoch) {
  const Vec2 place{goal[0], goal[1]};
  if (goal.size() == 3) {
    pilot.go_to(Pose{place, goal[2]});
  } else {
    pilot.go_to(place);
  }
  Journey journey;
  for (std::optional<double> began;;) {
    const Result<double> now = robot.next_cycle();
    if (!now) return fail(now.error());
    if (Result<> cycled = pilot.cycle(*now); !cycled) return cycled;
    if (!epoch) epoch = *now;
    if (!began) began = *now;
    journey.note(pilot.senses(), robot.body().chassis().radius);
    if (arguments.json) {
      if (Result<> printed = print(pilot_json(pilot, *now - *epoch) + '\n'); !printed)
        return printed;
    }
    if (pilot.status() == PilotStatus::kArrived) {
      return arguments.json ? Result<>{} : print(journey.text(place, *now - *began));
    }
    if (*now - *began > arguments.patience) {
      return fail("not_arrived", "not at {},{} after {} s: {}", place.x, place.y,
                  arguments.patience, why_not_there(pilot.status()));
    }
  }
}

Result<PilotOptions> pilot_options_of(const PilotArguments& arguments) {
  PilotOptions options = arguments.pilot;
  options.bounds = zone_of(arguments.robot.bounds);
  options.limits = arguments.robot.limits;
  for (const std::string& text : arguments.keep_out) {
    const auto corners = listed_metres(text, 4, 4, "X0,Y0,X1,Y1");
    if (!corners) return fail(corners.error());
    const auto [left, right] = std::minmax((*corners)[0], (*corners)[2]);
    const auto [bottom, top] = std::minmax((*corners)[1], (*corners)[3]);
    options.keep_out.push_back({{left, bottom}, {right, top}});
  }
  return options;
}

/// The file is read again, as something else may have been learned into it during the drive.
Result<> save_board_weights(const std::string& path, const std::vector<float>& weights) {
  Result<Profile> profile = load_profile(path);
  if (!profile) return fail(profile.error());
  std::optional<DriveModel>& drive = profile->drive;
  if (!drive || weights.empty() || weights == drive->on_board) {
    tell("note", "the robot's network has not improved; it needs the sketch Reckoning, and time");
    return {};
  }
  drive->on_board = weights;
  return save_profile(*profile, path).map([&] {
    tell("note", fmt::format("saved the robot's improved network in {}", path));
  });
}

Result<> drive_to_goals(const PilotArguments& arguments) {
  std::vector<std::vector<double>> goals;
  for (const std::string& text : arguments.goals) {
    auto goal = listed_metres(text, 2, 3, "X,Y or X,Y,HEADING");
    if (!goal) return fail(goal.error());
    goals.push_back(*std::move(goal));
  }
  const Result<PilotOptions> options = pilot_options_of(arguments);
  if (!options) return fail(options.error());
  const Result<Profile> profile = load_profile(arguments.profile);
  if (!profile) return fail(profile.error());
  const Result<DriveModel> model = drive_of(*profile);
  if (!model) return fail(about(arguments.profile, model.error()));
  const auto opened = open_robot(arguments.robot, *profile);
  if (!opened) return fail(opened.error());
  DrivenRobot& robot = **opened;
  Result<> driven =
      arguments.train ? robot.linked()->start_split_training(model->response.delay, model->on_board)
                      : Result<>{};
  if (!driven) return driven;

  Pilot pilot(robot.body(), *model, *options);
  std::optional<double> epoch;
  for (auto goal = goals.begin(); driven && goal != goals.end(); ++goal) {
    driven = visit_goal(*goal, arguments, robot, pilot, epoch);
  }
  if (!arguments.train) return driven;
  const Result<> saved = save_board_weights(arguments.profile, robot.linked()->trained_weights());
  return driven ? saved : driven;
}

CLI::App* add_pilot_test_drive(CLI::App& pilot, PilotArguments& arguments) {
  CLI::App* command =
      pilot.add_subcommand("test-drive", "Let a robot drive about, and log it for 'drive learn'");
  command->footer("Example:\n  ocellus pilot test-drive --sim 1 --bounds=-1,-1,1,1 -o drive.csv");
  command->add_option("-o,--output", arguments.log, "The log to write")
      ->required()
      ->type_name("FILE.csv");
  command->add_option("--seconds", arguments.test.seconds, "How long it takes (default: 60)")
      ->type_name("S")
      ->check(between(TestDriveOptions::kLeastSeconds, TestDriveOptions::kMostSeconds));
  command->add_option("--seed", arguments.test.seed, "Chooses the legs (default: 0)")
      ->type_name("N")
      ->check(between(0, 1e18));
  command->add_option("--profile", arguments.profile, "Needed for --camera")->type_name("FILE");
  add_robot_options(*command, arguments.robot);
  return command;
}

void add_pilot_go(CLI::App& pilot, PilotArguments& arguments) {
  CLI::App* command = pilot.add_subcommand("go", "Drive to goals in turn, round other robots");
  command->footer(
      "Example:\n  ocellus pilot go 0.8,0.5 0,0,1.57 --sim 1 --bounds=-1,-1,1,1 --profile "
      "robot.json");
  command->add_option("GOAL", arguments.goals, "X,Y or X,Y,HEADING, in metres and radians")
      ->required()
      ->type_name("");
  command->add_option("--profile", arguments.profile, "From 'ocellus drive learn'")
      ->required()
      ->type_name("FILE");
  command->add_option("--keep-out", arguments.keep_out, "An area to stay out of; may be repeated")
      ->type_name("X0,Y0,X1,Y1")
      ->allow_extra_args(false);
  command
      ->add_option("--margin", arguments.pilot.margin, "The gap that routes leave (default: 0.05)")
      ->type_name("M")
      ->check(between(0, 2));
  command
      ->add_option("--settling", arguments.pilot.settling,
                   "The time constant of the last approach (default: 0.06)")
      ->type_name("S")
      ->check(between(0.01, 2));
  command
      ->add_option("--trust", arguments.pilot.trust,
                   "The chance that others brake for a robot that stands (default: 1)")
      ->type_name("P")
      ->check(between(0, 1));
  command->add_option("--seconds", arguments.patience, "The most for each goal (default: 30)")
      ->type_name("S")
      ->check(between(0.1, 3600));
  command->add_flag("--json", arguments.json, "Print a line of JSON for each cycle");
  add_robot_options(*command, arguments.robot);
  command
      ->add_flag("--train", arguments.train,
                 "Train the robot's network, and save it in the profile")
      ->needs("--serial");
}

}  // namespace

Command add_pilot(CLI::App& app) {
  const auto arguments = std::make_shared<PilotArguments>();
  CLI::App* pilot = app.add_subcommand("pilot", "Drive a robot: a test drive, or to goals");
  pilot->require_subcommand(1);
  const CLI::App* test_drive = add_pilot_test_drive(*pilot, *arguments);
  pilot->footer(test_drive->get_footer());
  add_pilot_go(*pilot, *arguments);
  return {pilot, [=] {
            return test_drive->parsed() ? make_test_drive(*arguments) : drive_to_goals(*arguments);
          }};
}

}  // namespace ocellus::cli
