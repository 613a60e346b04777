#include <algorithm>
#include <array>
#include <memory>

#include "command.hpp"
#include "console.hpp"
#include "ocellus/formats/overlay.hpp"
#include "ocellus/formats/results_json.hpp"
#include "ocellus/io/field_file.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/outputs.hpp"
#include "ocellus/io/picture.hpp"
#include "ocellus/io/thread_pool.hpp"
#include "ocellus/sim/render.hpp"
#include "sim_scenarios.hpp"
#include "size_option.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

constexpr Names<sim::BallPlace, 3> kBallNames{{{"nearby", sim::BallPlace::kNearby},
                                               {"dribbler", sim::BallPlace::kInDribbler},
                                               {"absent", sim::BallPlace::kAbsent}}};

constexpr const char* kRenderExample =
    "Example:\n  ocellus sim render --field rcj-2026 --frames 12 -o frames/";

struct RenderArguments {
  std::string field;
  View view = View::kMirror;
  Size size{640, 480};
  int frames = 10;
  int first = 0;
  std::uint64_t seed = 0;
  sim::WorldOptions options;
  sim::BallPlace ball = sim::BallPlace::kNearby;
  std::string output;
  std::optional<std::string> truth;
  int threads = 0;
};

Result<> save(const fs::path& path, const Result<std::string>& bytes) {
  return bytes.and_then([&](const std::string& made) { return write_file(path, made); });
}

/// The robot's pose, and the first ball in the field frame and the robot frame.
std::string truth_row(const std::string& image, const sim::Moment& moment, View view) {
  const auto cells = [](bool known, Vec2 place) {
    return known ? fmt::format("{:.5f},{:.5f}", place.x, place.y) : ",";
  };
  const bool has_robot = view != View::kOverhead;
  const bool has_ball = !moment.balls.empty();
  const Vec2 ball = has_ball ? moment.balls.front().position : Vec2{};
  return fmt::format("{},{},{},{},{}\n", image, cells(has_robot, moment.robot.position),
                     has_robot ? fmt::format("{:.5f}", wrapped(moment.robot.heading)) : "",
                     cells(has_ball, ball),
                     cells(has_robot && has_ball, moment.robot.to_robot(ball)));
}

Result<> render_frames(const RenderArguments& arguments) {
  const auto field = load_field(arguments.field);
  if (!field) return fail(field.error());
  const fs::path output = arguments.output;
  const std::optional<fs::path> truth = arguments.truth;
  if (truth && same_place(*truth, output)) {
    return fail("usage", "--output and --truth need a folder each, as their files share names");
  }
  auto written = make_folder(output);
  if (written && truth) written = make_folder(*truth);

  const sim::World world =
      sim::draw_world(*field, arguments.view, arguments.size, arguments.seed, arguments.options);
  const std::vector<Rgb> palette = label_colors(Profile{*field});
  ThreadPool pool(arguments.threads);
  Progress progress("Rendering", arguments.frames);
  std::string objects = "image,object,x,y,area\n";
  std::string places = "image,x,y,heading,ball_x,ball_y,ball_forward,ball_left\n";
  for (int number = arguments.first; written && number < arguments.first + arguments.frames;
       ++number) {
    const sim::Moment moment = sim::draw_moment(world, number, arguments.ball);
    const sim::Rendering rendering = sim::render(world, moment, pool);
    const std::string name = fmt::format("frame_{:04}.png", number);
    written = save(output / name, encode_png(rendering.frame));
    if (written && truth) {
      written = save(*truth / name, encode_png(rendering.truth.labels, palette));
    }
    for (const auto& [object, pixel, area] : rendering.truth.objects) {
      objects += fmt::format("{},{},{:.2f},{:.2f},{}\n", name, object, pixel.x, pixel.y, area);
    }
    places += truth_row(name, moment, arguments.view);
    progress.advance();
  }
  if (written) written = write_file(output / "truth.csv", places);
  if (written && truth) written = write_file(*truth / "objects.csv", objects);
  if (written && truth) written = write_file(*truth / "classes.json", classes_json(*field) + '\n');
  return written.and_then([&] {
    return print(
        fmt::format("Rendered {} in {}\n", counted(arguments.frames, "frame"), arguments.output));
  });
}

Command add_sim_render(CLI::App& sim) {
  const auto arguments = std::make_shared<RenderArguments>();
  CLI::App* command = sim.add_subcommand("render", "Render a random venue, robot and camera");
  command->footer(kRenderExample);
  command->add_option("--field", arguments->field, "A preset ('ocellus field list') or a YAML file")
      ->required()
      ->type_name("FIELD");
  command->add_option("-o,--output", arguments->output, "Where frame_0000.png and the rest go")
      ->required()
      ->type_name("DIR");
  command->add_option("--truth", arguments->truth, "Save the true labels and objects")
      ->type_name("DIR");
  add_choice(*command, "--view", kViewNames, arguments->view, "The camera (default: mirror)");
  add_size(*command, arguments->size);
  command->add_option("--seed", arguments->seed, "Fixes the venue and the camera (default: 0)")
      ->type_name("N");
  command->add_option("--frames", arguments->frames, "How many (default: 10)")
      ->type_name("N")
      ->check(between(1, 100000));
  command->add_option("--first", arguments->first, "The first frame's number (default: 0)")
      ->type_name("N")
      ->check(between(0, 1000000));
  add_choice(*command, "--ball", kBallNames, arguments->ball, "Where it is (default: nearby)");
  command->add_flag("--hard-shadow", arguments->options.hard_shadow, "Shade half of the field");
  command->add_flag("--distractors", arguments->options.distractors, "Add red cables and hands");
  command->add_flag("--open-goals", arguments->options.open_goals, "Make goals of posts and a bar");
  command->add_flag("--home-made", arguments->options.home_made,
                    "Use a cone, dome or dented mirror, off the camera's axis");
  add_sim_threads(*command, arguments->threads);
  return {command, [=] { return render_frames(*arguments); }};
}

}  // namespace

Command add_sim(CLI::App& app) {
  CLI::App* sim = app.add_subcommand("sim", "Make frames and drive a robot, with no hardware");
  sim->require_subcommand(1);
  const std::array commands{add_sim_render(*sim), add_sim_list(*sim), add_sim_run(*sim)};
  sim->footer(kRenderExample);
  const auto is_chosen = [](const Command& command) { return command.parser->parsed(); };
  return {sim, [=] { return std::ranges::find_if(commands, is_chosen)->run(); }};
}

}  // namespace ocellus::cli
