#include <charconv>
#include <memory>
#include <set>

#include "camera_option.hpp"
#include "camera_summary.hpp"
#include "command.hpp"
#include "console.hpp"
#include "ocellus/formats/board_results.hpp"
#include "ocellus/formats/pixels_csv.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/profile_file.hpp"
#include "ocellus/io/thread_pool.hpp"
#include "source_arguments.hpp"

namespace ocellus::cli {
namespace {

constexpr std::size_t kMaxPixelsFile = 64 << 20;

struct BoardArguments {
  SourceArguments source;
  BoardSize board;
  std::optional<double> square;
  std::string output;
  std::string camera;
  std::optional<std::string> corners;
  bool json = false;
};

struct FloorArguments {
  std::string pixels;
  std::string profile;
  std::string camera;
};

BoardSize parse_board(const std::string& given) {
  const auto side = [&](std::string_view text) {
    int count = 0;
    const char* const end = std::from_chars(text.begin(), text.end(), count).ptr;
    if (end == text.end() && count >= BoardSize::kFewest && count <= BoardSize::kMost) return count;
    throw CLI::ValidationError(
        "--board",
        fmt::format("'{}' should count the inner corners each way, from {} to {}, as in 9x6", given,
                    BoardSize::kFewest, BoardSize::kMost));
  };
  const std::size_t cross = given.find_first_of("xX");
  return {side(given.substr(0, cross)), side(cross == given.npos ? "" : given.substr(cross + 1))};
}

/// Refuses, before any work is done, outputs that cannot be written or would destroy something.
Result<> check_outputs(const BoardArguments& arguments, const FrameSource& source) {
  InputGuard guard = arguments.source.guard_for(source);
  const std::filesystem::path backup = backup_path(arguments.output);
  auto checked = guard.check(arguments.output).and_then([&] { return guard.check(backup); });
  if (!checked || !arguments.corners) return checked;
  const std::string& corners = *arguments.corners;
  if (same_place(corners, arguments.output) || same_place(corners, backup)) {
    return fail("usage", "--corners needs a file of its own, not the profile's");
  }
  return guard.check(corners).and_then([&] { return check_writable(corners); });
}

bool names_need_folders(const FrameSource& source) {
  std::set<std::filesystem::path> names;
  for (const std::filesystem::path& file : source.files()) {
    if (!names.insert(file.filename()).second) return true;
  }
  return false;
}

Result<BoardCalibration> learn(const BoardArguments& arguments, FrameSource& source) {
  ThreadPool pool(arguments.source.threads);
  BoardCalibrator calibrator(arguments.board, pool);
  const bool with_folders = names_need_folders(source);
  Progress progress("Finding boards", source.count());
  const auto added = source.for_each([&](const Frame& frame) -> Result<> {
    progress.advance();
    calibrator.add(frame.image.view(), with_folders ? frame.name() : frame.short_name());
    return {};
  });
  return added.and_then([&] { return std::move(calibrator).finish(); });
}

Result<> calibrate(BoardArguments& arguments) {
  auto source = arguments.source.open();
  if (!source) return fail(source.error());
  const auto previous = check_outputs(arguments, *source).and_then([&] {
    return camera_to_replace(arguments.output, arguments.camera);
  });
  if (!previous) return fail(previous.error());

  auto calibration = learn(arguments, *source);
  if (!calibration) return fail(calibration.error());
  const auto profile =
      with_optics(*previous, calibration->size, calibration->optics, OpticsOrigin::kBoard);
  if (!profile) return fail(about(arguments.output, profile.error()));
  for (const Problem& problem : calibration->problems) tell("warning", problem.message);
  std::ranges::copy(arguments.source.notes(), std::back_inserter(calibration->problems));

  // The profile is saved last, so that any failure leaves the old one in place.
  if (arguments.corners) {
    if (auto written = write_file(*arguments.corners, corners_csv(*calibration)); !written) {
      return written;
    }
  }
  if (auto saved = save_camera(*profile, arguments.output, arguments.camera); !saved) return saved;
  if (arguments.json) return print(board_json(*calibration, arguments.square) + '\n');
  return print(
      fmt::format("{}\nSaved {}. Run 'ocellus calibrate' on frames of the field to find where the "
                  "camera sits.\n",
                  board_summary(*calibration, arguments.square), arguments.output));
}

Result<Camera> placed_camera(const std::string& path, const std::string& name) {
  const auto profile = load_camera(path, name);
  if (!profile) return fail(profile.error());
  if (auto camera = in_robot_frame(profile->camera).placed()) return *std::move(camera);
  return fail("no_placement",
              "{0} {1}. Run 'ocellus calibrate FRAMES --field FIELD -o {0}' on frames that show "
              "the field's lines",
              path,
              profile->camera.optics
                  ? "knows the camera's optics, but not its height and tilt above the floor"
                  : "knows nothing of the camera's geometry");
}

Result<> print_floor(const FloorArguments& arguments) {
  const auto camera = placed_camera(arguments.profile, arguments.camera);
  if (!camera) return fail(camera.error());
  return read_file(arguments.pixels, kMaxPixelsFile)
      .and_then([&](const std::string& text) { return parse_pixels(text, arguments.pixels); })
      .and_then([&](const std::vector<Vec2>& pixels) { return print(floor_csv(pixels, *camera)); });
}

Command add_board_calibration(CLI::App& camera) {
  const auto arguments = std::make_shared<BoardArguments>();
  CLI::App* command =
      camera.add_subcommand("calibrate", "Learn a lens or a mirror from pictures of a chessboard");
  command->footer("Example:\n  ocellus camera calibrate boards/ --board 9x6 -o robot.json");
  command
      ->add_option_function<std::string>(
          "--board", [=](const std::string& given) { arguments->board = parse_board(given); },
          "The inner corners each way: one fewer than the squares")
      ->required()
      ->type_name("COLSxROWS");
  command
      ->add_option("--square", arguments->square, "A square's side, to give the boards' distances")
      ->type_name("METRES")
      ->check(between(0.0001, 1000));
  command->add_option("-o,--output", arguments->output, "The profile to make, or to update")
      ->required()
      ->type_name("FILE");
  command->add_option("--corners", arguments->corners, "Write each corner, as found and as fitted")
      ->type_name("FILE.csv");
  command->add_flag("--json", arguments->json, "Print JSON instead of the summary");
  add_camera_name(*command, arguments->camera);
  arguments->source.add_to(*command);
  return {command, [=] { return calibrate(*arguments); }};
}

Command add_floor(CLI::App& camera) {
  const auto arguments = std::make_shared<FloorArguments>();
  CLI::App* command = camera.add_subcommand("floor", "Turn pixels into metres on the floor");
  command->footer("Example:\n  ocellus camera floor pixels.csv --profile robot.json");
  command->add_option("PIXELS", arguments->pixels, "A CSV file with the columns x and y")
      ->required()
      ->type_name("");
  command->add_option("--profile", arguments->profile, "From 'ocellus calibrate'")
      ->required()
      ->type_name("FILE");
  add_camera_name(*command, arguments->camera);
  return {command, [=] { return print_floor(*arguments); }};
}

}  // namespace

Command add_camera(CLI::App& app) {
  CLI::App* camera =
      app.add_subcommand("camera", "Calibrate with a chessboard, or map pixels to the floor");
  camera->require_subcommand(1);
  const Command calibration = add_board_calibration(*camera);
  const Command floor = add_floor(*camera);
  return {camera, [=] { return (floor.parser->parsed() ? floor : calibration).run(); }};
}

}  // namespace ocellus::cli
