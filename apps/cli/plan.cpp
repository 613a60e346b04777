#include <cstdio>
#include <cstring>
#include <memory>

#include "command.hpp"
#include "console.hpp"
#include "ocellus/formats/plan_files.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/outputs.hpp"

namespace ocellus::cli {
namespace {

constexpr std::size_t kLongestLine = 1 << 20;
constexpr std::size_t kMostDrawn = 120;

struct PlanArguments {
  std::string scenes;
  std::string drawing;
  bool continuous = false;
  PlanOptions options;
};

/// Reads no further than the line's end, so that a program on a pipe is answered at once.
Result<bool> read_line(std::FILE* file, std::string& line) {
  line.clear();
  for (int letter = std::getc(file); letter != EOF; letter = std::getc(file)) {
    if (letter == '\n') return true;
    if (line.size() == kLongestLine) return fail("bad_scene", "it is longer than 1 MB");
    line += static_cast<char>(letter);
  }
  if (std::ferror(file) != 0) return fail("unreadable", "{}", std::strerror(errno));
  return !line.empty();
}

Result<> check_drawing(const PlanArguments& arguments) {
  if (arguments.drawing.empty()) return {};
  if (!ascii_lower(arguments.drawing).ends_with(".svg")) {
    return fail("usage", "--draw writes SVG, so {} should end in .svg", arguments.drawing);
  }
  InputGuard inputs;
  inputs.protect(arguments.scenes);
  return inputs.check(arguments.drawing).and_then([&] {
    return check_writable(arguments.drawing);
  });
}

Result<> plan_scenes(std::FILE* file, const std::string& name, const PlanArguments& arguments) {
  PathPlanner planner(arguments.options);
  std::vector<PlannedScene> drawn;
  std::size_t count = 0;
  std::string line;
  for (std::size_t number = 1;; ++number) {
    const auto refuse = [&](const Problem& problem) {
      return fail(about(fmt::format("{}, line {}", name, number), problem));
    };
    const Result<bool> more = read_line(file, line);
    if (!more) return refuse(more.error());
    if (!*more) break;
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    const Result<PlanScene> scene = parse_plan_scene(line);
    if (!scene) return refuse(scene.error());
    // A drive's first cycle has nothing to breed from, and so takes its time.
    const bool goes_on = arguments.continuous && count > 0;
    const auto route = goes_on ? planner.plan(*scene) : planner.plan_afresh(*scene);
    if (!route) return refuse(route.error());
    if (Result<> printed = print(route_json(**route)); !printed) return printed;
    if (++count <= kMostDrawn && !arguments.drawing.empty()) {
      drawn.push_back({fmt::format("line {}", number), *scene, **route});
    }
  }
  if (count == 0) return fail("bad_scene", "{} holds no scenes", name);
  if (arguments.drawing.empty()) return {};
  if (count > kMostDrawn) tell("note", fmt::format("the first {} scenes are drawn", kMostDrawn));
  return write_file(arguments.drawing, planned_scenes_svg(drawn));
}

Result<> plan(const PlanArguments& arguments) {
  if (Result<> sound = check_drawing(arguments); !sound) return sound;
  if (arguments.scenes == "-") return plan_scenes(stdin, "standard input", arguments);
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(
      std::fopen(arguments.scenes.c_str(), "rb"));
  if (!file)
    return fail("unreadable", "cannot read {}: {}", arguments.scenes, std::strerror(errno));
  return plan_scenes(file.get(), arguments.scenes, arguments);
}

}  // namespace

Command add_plan(CLI::App& app) {
  const auto arguments = std::make_shared<PlanArguments>();
  CLI::App* command = app.add_subcommand("plan", "Find routes among other robots");
  command->add_option("SCENES", arguments->scenes, "A line of JSON for each scene; - reads a pipe")
      ->required()
      ->type_name("");
  command->add_flag("--continuous", arguments->continuous,
                    "The lines are successive cycles of one drive");
  add_choice(*command, "--method", kPlanMethodNames, arguments->options.method,
             "By default evolution is seeded with the exact route");
  command->add_option("--draw", arguments->drawing, "Draw the scenes and their routes")
      ->type_name("FILE.svg");
  command->add_option("--seed", arguments->options.seed, "For evolution's random choices")
      ->type_name("N");
  command->add_flag("--json")->description("Changes nothing: routes are always JSON");
  command->footer(R"(Example:
  ocellus plan scenes.jsonl --draw scenes.svg

A scene, on one line:
  {"bounds": [-6, -4.5, 6, 4.5], "radius": 0.09, "start": [0, 0], "goal": [3, 1],
   "obstacles": [{"at": [1.5, 0.5], "radius": 0.09, "velocity": [0, 0]}]})");
  return {command, [=] { return plan(*arguments); }};
}

}  // namespace ocellus::cli
