#include <algorithm>
#include <memory>

#include "angle_text.hpp"
#include "calibrate_sensor.hpp"
#include "camera_option.hpp"
#include "command.hpp"
#include "console.hpp"
#include "ocellus/formats/results_json.hpp"
#include "ocellus/io/field_file.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/hints_file.hpp"
#include "ocellus/io/profile_file.hpp"
#include "ocellus/io/thread_pool.hpp"
#include "ocellus/robot/channel_order.hpp"
#include "overhead_options.hpp"
#include "report.hpp"
#include "source_arguments.hpp"
#include "summary.hpp"

namespace ocellus::cli {
namespace {

constexpr Names<ColorMethod, 4> kMethodNames{{{"auto", ColorMethod::kAuto},
                                              {"gaussian", ColorMethod::kGaussian},
                                              {"histogram", ColorMethod::kHistogram},
                                              {"published", ColorMethod::kPublished}}};

struct CalibrateArguments {
  SourceArguments source;
  std::string field;
  std::string output;
  std::string camera;
  std::optional<Mount> mount;
  bool keep_settings = false;
  std::optional<std::string> save_frames;
  CalibrationOptions options;
  std::optional<std::string> hints;
  std::optional<std::string> report;
  bool json = false;
};

Mount parse_mount(const std::vector<std::string>& parts) {
  constexpr double kFarthest = 10;
  Mount mount{.heading = parse_angle("--mount", parts.at(2))};
  if (!CLI::detail::lexical_cast(parts[0], mount.position.x) ||
      !CLI::detail::lexical_cast(parts[1], mount.position.y) ||
      !(norm(mount.position) < kFarthest) || !std::isfinite(mount.heading)) {
    throw CLI::ValidationError(
        "--mount", "should be metres forward, metres left and a heading, as in -0.08,0,180deg");
  }
  return mount;
}

/// Refuses, before any work is done, outputs that cannot be written or would destroy something.
Result<> check_outputs(const CalibrateArguments& arguments, InputGuard guard) {
  guard.protect(arguments.field);
  if (arguments.hints) guard.protect(*arguments.hints);
  auto checked = guard.check(arguments.output);
  if (!checked || !arguments.report) return checked;
  if (same_place(*arguments.report, arguments.output) ||
      same_place(*arguments.report, backup_path(arguments.output))) {
    return fail("usage", "--report needs a file of its own, not the profile's");
  }
  return guard.check(*arguments.report).and_then([&] { return check_writable(*arguments.report); });
}

Result<Calibration> learn(const CalibrateArguments& arguments, const Field& field,
                          FrameSource& source, const std::optional<Profile>& previous) {
  LoadedHints hints;
  if (arguments.hints) {
    auto loaded = arguments.source.reopen().and_then(
        [&](FrameSource frames) { return load_hints(*arguments.hints, field, std::move(frames)); });
    if (!loaded) return fail(loaded.error());
    hints = std::move(*loaded);
  }
  ThreadPool pool(arguments.source.threads);
  CalibrationOptions options = arguments.options;
  options.hints = std::move(hints.hints);
  options.executor = &pool;

  Calibrator calibrator(field, options);
  ChannelCheck channels;
  Progress progress("Learning", source.count());
  const auto added = source.for_each([&](const Frame& frame) {
    progress.advance();
    const ImageView& image = frame.image.view();
    return calibrator.add(image, frame.name()).map([&] { channels.add(image); });
  });
  if (!added) return fail(added.error());
  auto calibration = calibrator.finish(previous ? &*previous : nullptr);
  if (!calibration) return calibration;
  std::vector<Problem>& problems = calibration->problems;
  std::ranges::copy(hints.notes, std::back_inserter(problems));
  // It comes first, since it explains the others.
  if (const auto swapped = channels.finish(*calibration, options)) {
    problems.insert(problems.begin(), *swapped);
  }
  return calibration;
}

Result<> write_report(const CalibrateArguments& arguments, const std::string& path,
                      const Calibration& calibration) {
  return arguments.source.reopen()
      .and_then(
          [&](FrameSource source) { return make_report(source, calibration, arguments.output); })
      .and_then([&](const std::string& page) { return write_file(path, page); });
}

Result<> calibrate(CalibrateArguments& arguments) {
  if ((arguments.hints || arguments.report) && arguments.source.has_pipe()) {
    return fail("usage", "--hints and --report read the frames twice: save them to a file first");
  }
  const bool live = arguments.source.has_camera();
  if (live && arguments.hints)
    return fail("usage", "--hints needs frames that are saved: see --save-frames");
  if (!live && (arguments.keep_settings || arguments.save_frames)) {
    return fail("usage", "--keep-settings and --save-frames are for a live camera");
  }
  std::optional<FrameSource> files;
  if (!live) {
    auto opened = arguments.source.open();
    if (!opened) return fail(opened.error());
    files = std::move(*opened);
  }
  const auto field = load_field(arguments.field);
  if (!field) return fail(field.error());
  const auto previous =
      check_outputs(arguments, files ? arguments.source.guard_for(*files) : InputGuard())
          .and_then([&] { return camera_to_replace(arguments.output, arguments.camera); });
  if (!previous) return fail(previous.error());

  arguments.options.seed = arguments.source.seed;
  auto footage = files ? with_saved_sensor(arguments.source, *std::move(files))
                       : film(arguments.source, {*field, arguments.options, *previous,
                                                 arguments.keep_settings, arguments.save_frames});
  if (!footage) return fail(footage.error());
  auto calibration = learn(arguments, *field, footage->frames, *previous);
  if (!calibration) return fail(calibration.error());
  keep_sensor(*footage, *calibration);
  if (arguments.mount) {
    if (calibration->profile.camera.view == View::kOverhead) {
      return fail("usage", "--mount is for a camera on a robot, and this one is overhead");
    }
    calibration->profile.camera.mount = *arguments.mount;
  }
  // The reader's notes are on standard error already, so the summary does without them.
  const std::string summary = calibration_summary(*calibration, prints_in_color());
  std::ranges::copy(arguments.source.notes(), std::back_inserter(calibration->problems));

  // The profile is saved last, so that any failure leaves the old one in place.
  if (arguments.report) {
    if (auto written = write_report(arguments, *arguments.report, *calibration); !written) {
      return written;
    }
  }
  if (auto saved = save_camera(calibration->profile, arguments.output, arguments.camera); !saved)
    return saved;
  if (arguments.json) return print(calibration_json(*calibration) + '\n');
  return print(fmt::format("{}\nSaved {}. {}\n", summary, arguments.output,
                           arguments.report ? fmt::format("Open {} to check it.", *arguments.report)
                                            : "Add --report FILE.html to see what it sees."));
}

}  // namespace

Command add_calibrate(CLI::App& app) {
  const auto arguments = std::make_shared<CalibrateArguments>();
  CLI::App* command = app.add_subcommand(
      "calibrate", "Learn the field's colours and the camera's geometry from a few frames");
  command->footer(
      "Example:\n  ocellus calibrate frames/ --field rcj-2026 -o robot.json --report report.html");
  command->add_option("--field", arguments->field, "A preset ('ocellus field list') or a YAML file")
      ->required()
      ->type_name("FIELD");
  command->add_option("-o,--output", arguments->output, "The profile to make, or to update")
      ->required()
      ->type_name("FILE");
  command->add_option("--report", arguments->report, "Write a page that shows what was learned")
      ->type_name("FILE.html");
  command->add_flag("--json", arguments->json, "Print JSON instead of the summary");
  add_choice(*command, "--view", kViewNames, arguments->options.view,
             "How the camera looks at the field (default: told from the frames)");
  add_choice(*command, "--forward", kForwardNames, arguments->options.forward,
             "The side of the image that is ahead of the robot (default: up)");
  command->add_flag_callback(
      "--flipped", [=] { arguments->options.flipped = true; },
      "Left and right are the other way round than is usual");
  command->add_flag_callback(
      "--no-flipped", [=] { arguments->options.flipped = false; }, "Undo an earlier --flipped");
  command->add_option("--height", arguments->options.height, "The camera's height above the floor")
      ->type_name("METRES")
      ->check(between(0.001, 20));
  add_camera_name(*command, arguments->camera);
  command
      ->add_option_function<std::vector<std::string>>(
          "--mount", [=](const auto& parts) { arguments->mount = parse_mount(parts); },
          "Where the camera is on the robot, and the way that it faces (default: 0,0,0)")
      ->delimiter(',')
      ->expected(3)
      ->allow_extra_args(false)
      ->type_name("X,Y,HEADING");
  command->add_flag("--keep-settings", arguments->keep_settings,
                    "Choose no exposure: lock the profile's, or else the one that the camera has");
  command->add_option("--save-frames", arguments->save_frames, "Keep the frames from a camera")
      ->type_name("DIR");
  command->add_flag("--colors-only", arguments->options.colors_only,
                    "Learn no geometry, and keep any that the profile has");
  command->add_option("--hints", arguments->hints, "Corrections, as rows of image,x,y,label")
      ->type_name("FILE.csv");
  add_choice(*command, "--color-method", kMethodNames, arguments->options.color_method,
             "How colours are modelled (default: auto)");
  add_overhead_options(*command, arguments->options.overhead);
  arguments->source.add_to(*command);
  return {command, [=] { return calibrate(*arguments); }};
}

}  // namespace ocellus::cli
