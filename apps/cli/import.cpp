#include <memory>

#include "command.hpp"
#include "console.hpp"
#include "ocellus/formats/camera_file.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/outputs.hpp"
#include "ocellus/io/profile_file.hpp"

namespace ocellus::cli {
namespace {

constexpr Names<OpenCvModel, 2> kModelNames{
    {{Pinhole::kName, OpenCvModel::kPinhole}, {Fisheye::kName, OpenCvModel::kFisheye}}};

struct ImportArguments {
  std::string file;
  std::string output;
  std::optional<int> camera;
  CameraFileOptions options;
  std::optional<View> view;
  std::optional<Forward> forward;
  std::optional<bool> flipped;
  std::optional<double> height;
  bool json = false;
};

/// A profile with something imported into it, and what to tell the user once that is saved.
struct Imported {
  Profile profile;
  std::string report;
};

/// Where the size may not be the one that a model was made for, or the model fails in the frame.
void warn_of_misfit(const std::string& file, const ImportedCamera& camera) {
  const Vec2 half = Vec2{camera.size.width - 1.0, camera.size.height - 1.0} / 2;
  const std::optional<Vec2> axis = pixel_of(camera.optics, {0, 0, 1});
  if (axis &&
      (std::abs(axis->x - half.x) > half.x / 3 || std::abs(axis->y - half.y) > half.y / 3)) {
    tell("note", fmt::format("{} puts the optical axis at ({:.0f}, {:.0f}), far from the middle of "
                             "{}x{}; check that this is the size it was calibrated at",
                             file, axis->x, axis->y, camera.size.width, camera.size.height));
  }
  if (camera.size_guessed) {
    tell("note",
         fmt::format("{} does not state the frames' size, so {}x{} is a guess from its centre; "
                     "if that is wrong, import again with --size",
                     file, camera.size.width, camera.size.height));
  }
  if (camera.smoothed) {
    tell("note", fmt::format("the rational distortion in {} has a pole and a zero that all but "
                             "cancel, and spikes on a ring in the frame; both were divided out",
                             file));
  }
  const auto holds = [&](double x, double y) { return ray_of(camera.optics, {x, y}).has_value(); };
  if (std::holds_alternative<Pinhole>(camera.optics) &&
      !(holds(0, 0) && holds(2 * half.x, 0) && holds(0, 2 * half.y) &&
        holds(2 * half.x, 2 * half.y))) {
    tell("note", fmt::format("the distortion in {} folds back short of the frame's corners, so "
                             "pixels there have no ray; calibrate with boards nearer the corners",
                             file));
  }
}

Result<Imported> import_camera(const ImportArguments& arguments, std::string_view text,
                               const std::optional<Profile>& previous) {
  CameraFileOptions options = arguments.options;
  options.camera = arguments.camera.value_or(0);
  const auto camera = parse_camera_file(text, arguments.file, options);
  if (!camera) return fail(camera.error());
  auto profile = with_optics(previous, camera->size, camera->optics, OpticsOrigin::kImport);
  if (!profile) return fail(about(arguments.output, profile.error()));

  CameraSetup& setup = profile->camera;
  setup.view = arguments.view.value_or(setup.view);
  setup.forward = arguments.forward.value_or(setup.forward);
  setup.flipped = arguments.flipped.value_or(setup.flipped);
  if (arguments.height) setup.height = arguments.height;

  warn_of_misfit(arguments.file, *camera);
  if (camera->cameras > 1 && !arguments.camera) {
    tell("note",
         fmt::format("{} holds {} cameras, and this is the first; --camera 1 takes the second",
                     arguments.file, camera->cameras));
  }
  if (previous && previous->camera.placement) {
    tell("note",
         "the camera's place was measured with the old optics; run 'ocellus calibrate' again");
  }
  const auto [width, height] = camera->size;
  const std::string report =
      arguments.json
          ? fmt::format(
                R"({{"tool":"{}","model":"{}","size":[{},{}],"camera":{},"cameras":{},"view":"{}"}})",
                camera->tool, name_of(camera->optics), width, height, options.camera,
                camera->cameras, name_of(setup.view))
          : fmt::format(
                "Read {}'s {} model for frames of {}x{}.\nSaved {}, with the view '{}'{}.",
                camera->tool, name_of(camera->optics), width, height, arguments.output,
                name_of(setup.view),
                arguments.view || previous ? "" : "; if that is wrong, import again with --view");
  return Imported{*std::move(profile), report + '\n'};
}

Result<> import_file(const ImportArguments& arguments) {
  const auto text = read_file(arguments.file, kMaxCameraFileBytes);
  if (!text) return fail(text.error());
  InputGuard guard;
  guard.protect(arguments.file);
  return guard.check(arguments.output)
      .and_then([&] { return guard.check(backup_path(arguments.output)); })
      .and_then([&] { return profile_to_replace(arguments.output); })
      .and_then([&](const std::optional<Profile>& previous) {
        return import_camera(arguments, *text, previous);
      })
      .and_then([&](const Imported& imported) {
        return save_profile(imported.profile, arguments.output).and_then([&] {
          return print(imported.report);
        });
      });
}

}  // namespace

Command add_import(CLI::App& app) {
  const auto arguments = std::make_shared<ImportArguments>();
  CLI::App* command =
      app.add_subcommand("import", "Take a camera's optics from another tool's file");
  command->footer("Example:\n  ocellus import calib_results.txt --view mirror -o robot.json");
  command
      ->add_option("FILE", arguments->file,
                   "From OpenCV, camodocal, ROS, Kalibr, OCamCalib, Basalt or BoofCV")
      ->required()
      ->type_name("");
  command->add_option("-o,--output", arguments->output, "The profile to make, or to update")
      ->required()
      ->type_name("FILE");
  command->add_flag("--json", arguments->json, "Print JSON instead of the summary");
  command->add_option("--camera", arguments->camera, "Which of several, from 0 (default: 0)")
      ->type_name("N")
      ->check(between(0, 1000));
  add_sides(
      *command, [=](Size size) { arguments->options.size = size; },
      "The frames' size, if the file does not state it");
  add_choice(*command, "--model", kModelNames, arguments->options.model,
             "What OpenCV's four coefficients mean, if the file does not say");

  command->option_defaults()->group("Mounting");
  add_choice(*command, "--view", kViewNames, arguments->view,
             "How the camera looks at the field (default: guessed)");
  add_choice(*command, "--forward", kForwardNames, arguments->forward,
             "The side of the image that is ahead, or on top (default: up)");
  command->add_flag("--flipped,!--no-flipped", arguments->flipped,
                    "Left and right are the other way round than is usual");
  command->add_option("--height", arguments->height, "The camera's height above the floor")
      ->type_name("METRES")
      ->check(between(0.001, 20));
  return {command, [=] { return import_file(*arguments); }};
}

}  // namespace ocellus::cli
