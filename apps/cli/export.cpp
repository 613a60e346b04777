#include <fmt/format.h>

#include <memory>

#include "camera_option.hpp"
#include "console.hpp"
#include "export_scripts.hpp"
#include "ocellus/formats/color_export.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/outputs.hpp"
#include "ocellus/io/profile_file.hpp"

namespace ocellus::cli {
namespace {

struct ExportArguments {
  std::string profile;
  std::string camera;
  std::string output;
  ExportOptions options;
  std::optional<std::size_t> budget_kb;
  bool json = false;
};

/// Any profile counts, even one that is too damaged or too new to load.
Result<> check_not_a_profile(const std::filesystem::path& path) {
  constexpr std::size_t kHead = 4096;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  const std::string head = read_head(path, kHead).value_or("");
  const auto has = [&](std::string_view key) { return head.find(key) != std::string::npos; };
  if (!load_profile(path) && !(has(R"("format")") && (has(R"("camera")") || has(R"("classes")")))) {
    return {};
  }
  return fail("would_overwrite",
              "{} is a profile, so nothing is written to it. Choose another place for the output",
              path.string());
}

Result<> save(Export& made, const ExportArguments& arguments, const Field& field) {
  const ColorFormat format = arguments.options.format;
  if (format == ColorFormat::kOpenMv || format == ColorFormat::kMaix) {
    return write_camera_files(arguments.output, format, field, made);
  }
  made.files = {arguments.output};
  return write_file(arguments.output, made.text, Durability::kSynced);
}

Result<> export_file(const ExportArguments& arguments) {
  ExportOptions options = arguments.options;
  constexpr std::array kSeveralBoxes{ColorFormat::kOpenCv, ColorFormat::kOpenMv,
                                     ColorFormat::kMaix};
  if (options.boxes && std::ranges::count(kSeveralBoxes, options.format) == 0) {
    return fail("usage", "--boxes is only for opencv, openmv and maix");
  }
  if (arguments.budget_kb && options.format != ColorFormat::kCHeader) {
    return fail("usage", "--budget is only for c-header");
  }
  if (arguments.budget_kb) options.budget = *arguments.budget_kb << 10U;

  Result<Profile> profile = load_camera(arguments.profile, arguments.camera);
  if (!profile) return fail(profile.error());
  profile->camera = in_robot_frame(profile->camera);
  InputGuard guard;
  guard.protect(arguments.profile);
  Result<Export> made =
      guard.check(arguments.output)
          .and_then([&] { return check_not_a_profile(arguments.output); })
          .and_then([&] { return check_writable(arguments.output); })
          .and_then([&] {
            return export_colors(*profile, options).map_error([&](const Problem& problem) {
              return about(arguments.profile, problem);
            });
          });
  if (!made) return fail(made.error());
  if (auto saved = save(*made, arguments, profile->field); !saved) return saved;
  if (arguments.json) return print(summary_json(*made, profile->field, options));
  for (const Problem& problem : made->problems) tell("note", problem.message);
  return print(fmt::format(
      "{}Saved {}{}.\n", summary_text(*made, profile->field), fmt::join(made->files, " and "),
      profile->palette_count() == 1 ? ""
                                    : fmt::format(", for light {} of the profile's {}",
                                                  options.light, profile->palette_count())));
}

}  // namespace

Command add_export(CLI::App& app) {
  const auto arguments = std::make_shared<ExportArguments>();
  CLI::App* command =
      app.add_subcommand("export", "Write a profile's colours for another tool, and score them");
  command->footer("Example:\n  ocellus export opencv --profile robot.json -o ranges.json");
  add_choice(*command, "FORMAT", kColorFormatNames, arguments->options.format, "What to write");
  command->get_option("FORMAT")->required();
  command->add_option("--profile", arguments->profile, "From 'ocellus calibrate'")
      ->required()
      ->type_name("FILE");
  command->add_option("-o,--output", arguments->output, "The file to write")
      ->required()
      ->type_name("FILE");
  command
      ->add_option("--light", arguments->options.light,
                   "Which of the profile's lights, from 0 (default: 0)")
      ->type_name("N")
      ->check(between(0, 1000));
  command
      ->add_option("--boxes", arguments->options.boxes,
                   "The most for a class (default: 4 for opencv, 2 for openmv and maix)")
      ->type_name("N")
      ->check(between(1, 16));
  command
      ->add_option("--budget", arguments->budget_kb,
                   "c-header: kilobytes for its arrays (default: 64)")
      ->type_name("KB")
      ->check(between(1, 4096));
  add_camera_name(*command, arguments->camera);
  command->add_flag("--json", arguments->json, "Print JSON instead of the summary");
  return {command, [=] { return export_file(*arguments); }};
}

}  // namespace ocellus::cli
