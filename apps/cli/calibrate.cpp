#include <algorithm>
#include <memory>

#include "command.hpp"
#include "console.hpp"
#include "ocellus/formats/results_json.hpp"
#include "ocellus/io/field_file.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/hints_file.hpp"
#include "ocellus/io/profile_file.hpp"
#include "ocellus/io/thread_pool.hpp"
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
  CalibrationOptions options;
  std::optional<std::string> hints;
  std::optional<std::string> report;
  bool json = false;
};

/// Refuses, before any work is done, outputs that cannot be written or would destroy something.
Result<> check_outputs(const CalibrateArguments& arguments, const FrameSource& source) {
  InputGuard guard = arguments.source.guard_for(source);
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
  options.seed = arguments.source.seed;
  options.executor = &pool;

  Calibrator calibrator(field, std::move(options));
  Progress progress("Learning", source.count());
  const auto added = source.for_each([&](const Frame& frame) {
    progress.advance();
    return calibrator.add(frame.image.view(), frame.name());
  });
  if (!added) return fail(added.error());
  auto calibration = calibrator.finish(previous ? &*previous : nullptr);
  if (calibration) std::ranges::copy(hints.notes, std::back_inserter(calibration->problems));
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
  auto source = arguments.source.open();
  if (!source) return fail(source.error());
  const auto field = load_field(arguments.field);
  if (!field) return fail(field.error());
  const auto previous = check_outputs(arguments, *source).and_then([&] {
    return profile_to_replace(arguments.output);
  });
  if (!previous) return fail(previous.error());

  auto calibration = learn(arguments, *field, *source, *previous);
  if (!calibration) return fail(calibration.error());
  // The reader's notes are on standard error already, so the summary does without them.
  const std::string summary = calibration_summary(*calibration, prints_in_color());
  std::ranges::copy(arguments.source.notes(), std::back_inserter(calibration->problems));

  // The profile is saved last, so that any failure leaves the old one in place.
  if (arguments.report) {
    if (auto written = write_report(arguments, *arguments.report, *calibration); !written) {
      return written;
    }
  }
  if (auto saved = save_profile(calibration->profile, arguments.output); !saved) return saved;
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
  command->add_flag("--colors-only", arguments->options.colors_only,
                    "Learn no geometry, and keep any that the profile has");
  command->add_option("--hints", arguments->hints, "Corrections, as rows of image,x,y,label")
      ->type_name("FILE.csv");
  add_choice(*command, "--color-method", kMethodNames, arguments->options.color_method,
             "How colours are modelled (default: auto)");
  arguments->source.add_to(*command);
  return {command, [=] { return calibrate(*arguments); }};
}

}  // namespace ocellus::cli
