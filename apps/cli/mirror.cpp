#include <memory>

#include "camera_option.hpp"
#include "command.hpp"
#include "console.hpp"
#include "mirror_summary.hpp"
#include "ocellus/formats/mirror_files.hpp"
#include "ocellus/io/field_file.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/outputs.hpp"
#include "ocellus/io/picture.hpp"
#include "ocellus/io/profile_file.hpp"
#include "ocellus/robot/designed_mirror.hpp"
#include "ocellus/sim/preview.hpp"
#include "size_option.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

enum class Output { kSolid, kDrawing, kTable, kPlot, kPreview, kProfile };

constexpr Names<Output, 6> kExtensions{{{".stl", Output::kSolid},
                                        {".dxf", Output::kDrawing},
                                        {".csv", Output::kTable},
                                        {".svg", Output::kPlot},
                                        {".png", Output::kPreview},
                                        {".json", Output::kProfile}}};

struct DesignArguments {
  std::string camera;
  std::string field = "rcj-2026";
  MirrorBrief brief;
  std::vector<std::string> outputs;
  bool json = false;
};

/// The renderer gets the bare shape and traces it for itself.
sim::PlainRig rig_of(const MirrorDesign& design) {
  constexpr int kSlopes = 1024;
  const ProfiledMirror& shape = design.mirror;
  sim::Mirror mirror{.profile = sim::MirrorProfile::kListed,
                     .radius = shape.radii.back(),
                     .distance = shape.distance,
                     .rim_px = shape.rim_px()};
  for (int i = 0; i <= kSlopes; ++i) {
    mirror.slopes.push_back(shape.at(mirror.radius * i / kSlopes).slope);
  }
  const MirrorBrief& brief = design.brief;
  return {brief.size,         mirror,
          design.height,      *brief.robot_diameter / 2,
          *brief.body_height, *brief.camera_diameter / 2};
}

using Saver = std::function<Result<>()>;

/// Makes a file's content and checks that it can be saved, but leaves the saving for later.
Result<Saver> prepare(const fs::path& path, const MirrorDesign& design, const Field& field,
                      const std::string& camera) {
  const auto* const known = std::ranges::find(kExtensions, ascii_lower(path.extension().string()),
                                              &decltype(kExtensions)::value_type::first);
  if (known == kExtensions.end()) {
    return fail("usage", "-o {} should end in .stl, .dxf, .csv, .svg, .png or .json",
                path.string());
  }
  if (const Result<> writable = check_writable(path); !writable) return fail(writable.error());
  const auto plain = [&](std::string bytes) -> Saver {
    return [path, content = std::move(bytes)] { return write_file(path, content); };
  };
  switch (known->second) {
    case Output::kSolid:
      return plain(mirror_stl(design));
    case Output::kDrawing:
      return plain(mirror_dxf(design));
    case Output::kTable:
      return plain(mirror_csv(design));
    case Output::kPlot:
      return plain(mirror_svg(design));
    case Output::kPreview:
      return encode_png(sim::preview(field, rig_of(design)).frame).map(plain);
    case Output::kProfile:
      break;
  }
  const Result<std::optional<Profile>> previous = camera_to_replace(path, camera);
  if (!previous) return fail(previous.error());
  const Result<Profile> profile = with_mirror(*previous, design);
  if (!profile) return fail(about(path.string(), profile.error()));
  return [path, camera, made = *profile] { return save_camera(made, path, camera); };
}

Result<> design_and_save(DesignArguments& arguments) {
  const Result<Field> field = load_field(arguments.field);
  if (!field) return fail(field.error());
  const Result<League> league = league_of(*field);
  if (!league) return fail(about(arguments.field, league.error()));
  arguments.brief.league = *league;
  const Result<MirrorDesign> design = design_mirror(arguments.brief);
  if (!design) return fail(design.error());

  // One bad name must not leave a mixture of old and new files.
  InputGuard guard;
  guard.protect(arguments.field);
  std::vector<Saver> savers;
  for (const std::string& path : arguments.outputs) {
    Result<Saver> saver = guard.check(path).and_then(
        [&] { return prepare(path, *design, *field, arguments.camera); });
    if (!saver) return fail(saver.error());
    savers.push_back(std::move(*saver));
  }
  for (const Saver& save : savers) {
    if (Result<> saved = save(); !saved) return saved;
  }

  for (const Problem& note : design->notes) tell("note", note.message);
  if (arguments.json) return print(mirror_json(*design) + '\n');
  std::string text = mirror_summary(*design, arguments.field) + '\n';
  for (const std::string& path : arguments.outputs) text += fmt::format("Saved {}\n", path);
  return print(savers.empty() ? text + "Nothing was saved: add -o mirror.stl\n" : text);
}

}  // namespace

Command add_mirror(CLI::App& app) {
  const auto arguments = std::make_shared<DesignArguments>();
  MirrorBrief& brief = arguments->brief;
  CLI::App* mirror = app.add_subcommand("mirror", "Design a mirror to make");
  mirror->require_subcommand(1);
  CLI::App* command = mirror->add_subcommand("design", "Design a mirror for a field and a robot");
  for (CLI::App* each : {mirror, command}) {
    each->footer(
        "Example:\n  ocellus mirror design combined --field rcj-2026 --robot-diameter 0.22 "
        "--robot-height 0.22 \\\n      -o mirror.stl -o plot.svg -o preview.png -o robot.json");
  }
  add_choice(*command, "family", kMirrorFamilyNames, brief.family, "The kind of mirror");
  command->get_option("family")->required();
  command
      ->add_option("-o,--output", arguments->outputs,
                   "A solid (.stl), lathe profile (.dxf), table (.csv), plot (.svg), preview "
                   "(.png) or camera profile (.json); give it as often as you like")
      ->allow_extra_args(false)
      ->type_name("FILE");
  add_camera_name(*command, arguments->camera);
  command->add_option("--field", arguments->field, "A preset or a YAML file (default: rcj-2026)")
      ->type_name("FIELD");
  add_size(*command, brief.size);
  for (const MirrorSetting& setting : mirror_settings()) {
    const auto set = [&brief, &setting](double value) {
      brief.*setting.member = value * setting.scale();
    };
    command
        ->add_option_function<double>(std::string(setting.option), set,
                                      std::string(setting.description))
        ->type_name(std::string(setting.unit));
  }
  command->add_flag("--constant-gain", brief.constant_gain,
                    "Centre a hyperboloid on the lens, giving up its single viewpoint");
  command->add_flag("--allow-concave", brief.allow_concave,
                    "Accept a mirror that flares at its rim");
  command->add_flag("--json", arguments->json, "Print the figures as JSON");
  return {mirror, [=] { return design_and_save(*arguments); }};
}

}  // namespace ocellus::cli
