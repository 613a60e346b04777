#include "sim_scenarios.hpp"

#include <algorithm>
#include <memory>
#include <mutex>

#include "console.hpp"
#include "ocellus/io/thread_pool.hpp"
#include "ocellus/io/video_file.hpp"
#include "ocellus/sim/scenario.hpp"
#include "ocellus/sim/simulator.hpp"
#include "size_option.hpp"

namespace ocellus::cli {
namespace {

struct TrialArguments {
  std::string scenario;
  int trials = 1;
  sim::TrialOptions options;
  std::optional<std::string> video;
  bool json = false;
  int threads = 0;
};

Result<> list_scenarios() {
  std::string text;
  for (const sim::Scenario& scenario : sim::scenarios()) {
    text += fmt::format("{:<22}{}\n", scenario.name, scenario.description);
  }
  return print(text);
}

Result<> run_scenario(const TrialArguments& arguments) {
  const std::span<const sim::Scenario> all = sim::scenarios();
  const auto scenario =
      std::ranges::find(all, ascii_lower(arguments.scenario), &sim::Scenario::name);
  if (scenario == all.end()) {
    return fail("usage", "there is no scenario '{}'; see 'ocellus sim list'", arguments.scenario);
  }
  ThreadPool pool(arguments.threads);
  sim::TrialOptions options = arguments.options;
  options.executor = &pool;
  std::optional<VideoFile> video;
  if (arguments.video) {
    Result<VideoFile> created = VideoFile::create(*arguments.video, sim::kFrameRate);
    if (!created) return fail(created.error());
    video = *std::move(created);
    options.film = [&](const RgbImage& picture) { video->add(picture); };
  }

  const sim::Outcome outcome = [&] {
    Progress progress("Running", arguments.trials);
    std::mutex lock;
    return sim::run_trials(*scenario, arguments.trials, options, [&] {
      const std::scoped_lock guard(lock);
      progress.advance();
    });
  }();
  for (const std::string& failure : outcome.failures) tell("note", failure);
  return print(arguments.json ? sim::outcome_json(outcome) + '\n' : sim::outcome_text(outcome))
      .and_then([&] { return video ? video->save() : Result<>{}; });
}

}  // namespace

Command add_sim_list(CLI::App& sim) {
  CLI::App* command = sim.add_subcommand("list", "List the scenarios");
  command->footer("Example:\n  ocellus sim list");
  return {command, list_scenarios};
}

Command add_sim_run(CLI::App& sim) {
  const auto arguments = std::make_shared<TrialArguments>();
  CLI::App* command = sim.add_subcommand("run", "Try simulated robots in a scenario");
  command->footer("Example:\n  ocellus sim run waypoints --seed 3 --video drive.mp4");
  command->add_option("scenario", arguments->scenario, "One of 'ocellus sim list'")
      ->required()
      ->type_name("SCENARIO");
  command->add_option("--trials", arguments->trials, "How many worlds and robots (default: 1)")
      ->type_name("N")
      ->check(between(1, 10000));
  command
      ->add_option("--seed", arguments->options.seed,
                   "The first trial's; the others count on from it (default: 0)")
      ->type_name("N")
      ->check(between(0, 1e18));
  command
      ->add_option_function<std::string>(
          "--size", [=](const std::string& text) { arguments->options.size = parse_size(text); },
          "Of the frames (default: the scenario's own)")
      ->type_name("WxH");
  command->add_option("--video", arguments->video, "Save what the first trial's robot saw")
      ->type_name("FILE.mp4");
  command->add_flag("--json", arguments->json, "Print the figures as JSON");
  add_sim_threads(*command, arguments->threads);
  return {command, [=] { return run_scenario(*arguments); }};
}

}  // namespace ocellus::cli
