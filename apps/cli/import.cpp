#include <fmt/format.h>

#include <memory>

#include "camera_option.hpp"
#include "command.hpp"
#include "console.hpp"
#include "ocellus/formats/camera_file.hpp"
#include "ocellus/formats/color_import.hpp"
#include "ocellus/io/field_file.hpp"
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
  std::string name;
  std::optional<int> camera;
  CameraFileOptions options;
  std::optional<View> view;
  std::optional<Forward> forward;
  std::optional<bool> flipped;
  std::optional<double> height;
  std::optional<std::string> field;
  std::optional<int> light;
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

void set_mounting(const ImportArguments& arguments, CameraSetup& setup) {
  setup.view = arguments.view.value_or(setup.view);
  setup.forward = arguments.forward.value_or(setup.forward);
  setup.flipped = arguments.flipped.value_or(setup.flipped);
  if (arguments.height) setup.height = arguments.height;
}

Result<Imported> import_camera(const ImportArguments& arguments, const ImportedCamera& camera,
                               const std::optional<Profile>& previous) {
  if (arguments.field || arguments.light) {
    return fail("usage", "--field and --light are for colours, and {} is a camera file",
                arguments.file);
  }
  auto profile = with_optics(previous, camera.size, camera.optics, OpticsOrigin::kImport);
  if (!profile) return fail(about(arguments.output, profile.error()));
  CameraSetup& setup = profile->camera;
  set_mounting(arguments, setup);

  warn_of_misfit(arguments.file, camera);
  if (camera.cameras > 1 && !arguments.camera) {
    tell("note",
         fmt::format("{} holds {} cameras, and this is the first; --camera 1 takes the second",
                     arguments.file, camera.cameras));
  }
  if (previous && previous->camera.placement) {
    tell("note",
         "the camera's place was measured with the old optics; run 'ocellus calibrate' again");
  }
  const auto [width, height] = camera.size;
  const std::string report =
      arguments.json
          ? fmt::format(
                R"({{"tool":"{}","model":"{}","size":[{},{}],"camera":{},"cameras":{},"view":"{}"}})",
                camera.tool, name_of(camera.optics), width, height, arguments.camera.value_or(0),
                camera.cameras, name_of(setup.view))
          : fmt::format(
                "Read {}'s {} model for frames of {}x{}.\nSaved {}, with the view '{}'{}.",
                camera.tool, name_of(camera.optics), width, height, arguments.output,
                name_of(setup.view),
                arguments.view || previous ? "" : "; if that is wrong, import again with --view");
  return Imported{*std::move(profile), report + '\n'};
}

/// The profile that colours go into. What it does not say, the options do, or else it is guessed.
Result<Profile> profile_for(const ImportArguments& arguments, const Thresholds& thresholds,
                            const std::optional<Profile>& previous) {
  if (arguments.camera || arguments.options.model) {
    return fail("usage", "--camera and --model are for cameras, and {} is a colour file",
                arguments.file);
  }
  Profile profile = previous.value_or(Profile{});
  if (arguments.field || !profile.has_colors()) {
    const std::string name = arguments.field.value_or(std::string(likely_preset(thresholds)));
    const Result<Field> field = load_field(name);
    if (!field) return fail(field.error());
    if (profile.has_colors() && *field != profile.field) {
      return fail("wrong_field",
                  "{} is for another field; leave out --field, or save under another name",
                  arguments.output);
    }
    if (!arguments.field)
      tell("note", fmt::format("the field {} is a guess; --field gives another", name));
    profile.field = *field;
  }
  CameraSetup& setup = profile.camera;
  const std::optional<Size> size = arguments.options.size;
  if (!previous) {
    setup.size = size.value_or(Size{640, 480});
    setup.hidden.reset(setup.size);
    setup.view = profile.field.markers == Markers::kNone ? View::kForward : View::kOverhead;
    if (!size) tell("note", "frames of 640x480 are a guess; --size gives another");
  } else if (size && *size != setup.size) {
    return fail("wrong_size",
                "{} is for frames of {}x{}; leave out --size, or save under another name",
                arguments.output, setup.size.width, setup.size.height);
  }
  set_mounting(arguments, setup);
  return profile;
}

Result<Imported> import_colors(const ImportArguments& arguments, const Thresholds& thresholds,
                               const std::optional<Profile>& previous) {
  const Result<Profile> before = profile_for(arguments, thresholds, previous);
  if (!before) return fail(before.error());
  const auto imported = with_thresholds(*before, thresholds, arguments.light.value_or(0));
  if (!imported) {
    return fail(about(fmt::format("cannot import {} into {}", arguments.file, arguments.output),
                      imported.error()));
  }
  const Profile& profile = imported->profile;
  if (arguments.json) return Imported{profile, summary_json(*imported, thresholds.format)};

  for (const Problem& problem : imported->problems) tell("note", problem.message);
  std::vector<std::string_view> names;
  for (const Label label : imported->taken) names.push_back(profile.field.name_of(label));
  return Imported{profile,
                  fmt::format("Read {} thresholds for {}.\n{}Saved {}{}.\n",
                              name_of(thresholds.format), fmt::join(names, ", "),
                              scores_text(profile.field, imported->scores), arguments.output,
                              profile.palette_count() > before->palette_count()
                                  ? ", with these as light 0; its own lights follow from 1"
                                  : "")};
}

Result<Imported> import_text(const ImportArguments& arguments, std::string_view text,
                             const std::optional<Profile>& previous) {
  CameraFileOptions options = arguments.options;
  options.camera = arguments.camera.value_or(0);
  const auto camera = parse_camera_file(text, arguments.file, options);
  if (camera) return import_camera(arguments, *camera, previous);
  const auto thresholds = parse_color_file(text, arguments.file);
  if (thresholds) return import_colors(arguments, *thresholds, previous);
  if (thresholds.error().code != "unknown_format") return fail(thresholds.error());
  if (camera.error().code != "unknown_format") return fail(camera.error());
  return fail("unknown_format", "{}, and {}", camera.error().message, thresholds.error().message);
}

Result<> import_file(const ImportArguments& arguments) {
  const auto text = read_file(arguments.file, std::max(kMaxCameraFileBytes, kMaxColorFileBytes));
  if (!text) return fail(text.error());
  InputGuard guard;
  guard.protect(arguments.file);
  return guard.check(arguments.output)
      .and_then([&] { return guard.check(backup_path(arguments.output)); })
      .and_then([&] { return camera_to_replace(arguments.output, arguments.name); })
      .and_then([&](const std::optional<Profile>& previous) {
        return import_text(arguments, *text, previous);
      })
      .and_then([&](const Imported& imported) {
        return save_camera(imported.profile, arguments.output, arguments.name).and_then([&] {
          return print(imported.report);
        });
      });
}

}  // namespace

Command add_import(CLI::App& app) {
  const auto arguments = std::make_shared<ImportArguments>();
  CLI::App* command =
      app.add_subcommand("import", "Take a camera's optics, or colours, from another tool's file");
  command->footer("Example:\n  ocellus import calib_results.txt --view mirror -o robot.json");
  command
      ->add_option("FILE", arguments->file,
                   "Optics from OpenCV, camodocal, ROS, Kalibr, OCamCalib, Basalt or BoofCV; "
                   "colours from OpenMV, OpenCV, PhotonVision, ssl-vision or CMVision")
      ->required()
      ->type_name("");
  command->add_option("-o,--output", arguments->output, "The profile to make, or to update")
      ->required()
      ->type_name("FILE");
  command->add_flag("--json", arguments->json, "Print JSON instead of the summary");
  command->add_option("--camera", arguments->camera, "Which of several, from 0 (default: 0)")
      ->type_name("N")
      ->check(between(0, 1000));
  add_camera_name(*command, arguments->name, "--as");
  add_sides(
      *command, [=](Size size) { arguments->options.size = size; },
      "The frames' size, if the file does not state it");
  add_choice(*command, "--model", kModelNames, arguments->options.model,
             "What OpenCV's four coefficients mean, if the file does not say");

  command->option_defaults()->group("Colours");
  command
      ->add_option("--field", arguments->field,
                   "A preset or a field file, for a profile without one")
      ->type_name("FIELD");
  command
      ->add_option("--light", arguments->light, "The profile's light to score them on (default: 0)")
      ->type_name("N")
      ->check(between(0, 1000));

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
