#include <chrono>
#include <memory>

#include "command.hpp"
#include "console.hpp"
#include "light_notes.hpp"
#include "ocellus/formats/overlay.hpp"
#include "ocellus/formats/results_json.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/own_thread.hpp"
#include "ocellus/io/profile_file.hpp"
#include "ocellus/io/thread_pool.hpp"
#include "ocellus/robot/vision.hpp"
#include "run_output.hpp"
#include "source_arguments.hpp"
#include "summary.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

struct RunArguments {
  SourceArguments source;
  std::string profile;
  std::optional<std::string> labels;
  std::optional<std::string> overlay;
  bool json = false;
  bool stills = false;
  bool save = false;
  LightMethod light_method = LightMethod::kFloor;
  std::vector<std::unique_ptr<RunOutput>> outputs = all_run_outputs();
};

/// Writes the pictures of `--labels` and `--overlay`.
class PictureWriter {
 public:
  PictureWriter(const RunArguments& arguments, const Profile& profile, const FrameSource& source)
      : labels_(arguments.labels), overlay_(arguments.overlay), profile_(profile) {
    if (!wanted()) return;
    guard_ = arguments.source.guard_for(source);
    guard_.protect(arguments.profile);
  }

  [[nodiscard]] bool wanted() const { return labels_ || overlay_; }

  [[nodiscard]] Result<> prepare() const {
    if (labels_ && overlay_ && same_place(*labels_, *overlay_)) {
      return fail("usage", "--labels and --overlay need a folder each, as their files share names");
    }
    for (const std::optional<fs::path>& folder : {labels_, overlay_}) {
      if (!folder) continue;
      auto made = guard_.check(*folder).and_then([&] { return make_folder(*folder); });
      if (!made) return made;
    }
    if (!labels_) return {};
    return save(*labels_ / "classes.json", classes_json(profile_.field) + '\n');
  }

  [[nodiscard]] Result<> write(const Frame& frame, const LabelImage& labels, const Scene& scene) {
    const std::string name = names_.stem_for(frame) + ".png";
    if (labels_) {
      auto saved = save(*labels_ / name, encode_png(labels, label_colors(profile_)));
      if (!saved) return saved;
    }
    if (!overlay_) return {};
    return save(*overlay_ / name,
                encode_png(draw_overlay(frame.image.view(), labels, scene, profile_)));
  }

 private:
  [[nodiscard]] Result<> save(const fs::path& path, const Result<std::string>& bytes) const {
    if (!bytes) return fail(bytes.error());
    return guard_.check(path).and_then([&] { return write_file(path, *bytes); });
  }

  std::optional<fs::path> labels_;
  std::optional<fs::path> overlay_;
  const Profile& profile_;
  InputGuard guard_;
  OutputNames names_;
};

Result<> save_lights(const Vision& vision, const Profile& before, const std::string& path) {
  const Profile adapted = vision.profile();
  if (adapted == before) {
    tell("note", fmt::format("there is no new light to add, so {} stays as it is", path));
    return {};
  }
  if (const auto now = load_profile(path); !now || *now != before) {
    return fail("profile_changed",
                "{} was changed during the run, so the new lights were not saved over it", path);
  }
  return save_profile(adapted, path).map([&] {
    tell("note", fmt::format("saved {} with {} lights; the version before is {}", path,
                             adapted.palette_count(), backup_path(path).string()));
  });
}

Result<> run(RunArguments& arguments) {
  auto source = arguments.source.open();
  if (!source) return fail(source.error());
  const auto profile = load_profile(arguments.profile);
  if (!profile) return fail(profile.error());
  if (const Result<> usable = check_has_colors(*profile); !usable) {
    return fail(about(arguments.profile, usable.error()));
  }
  if (arguments.save) {
    if (const auto can_save = profile_to_replace(arguments.profile); !can_save)
      return fail(can_save.error());
  }
  PictureWriter pictures(arguments, *profile, *source);
  if (auto ready = pictures.prepare(); !ready) return ready;
  std::erase_if(arguments.outputs, [](const auto& output) { return !output->wanted(); });
  InputGuard inputs = arguments.source.guard_for(*source);
  inputs.protect(arguments.profile);
  for (const auto& output : arguments.outputs) {
    if (auto open = output->open({*profile, inputs, arguments.stills}); !open) return open;
  }

  // Decoding pictures takes ten times as long as looking at them, and has the other cores already.
  ThreadPool pool(source->count() ? 1 : arguments.source.threads);
  Vision vision(*profile, {.stills = arguments.stills,
                           .executor = &pool,
                           .light_method = arguments.light_method,
                           .launcher = on_own_thread});
  Progress progress("Looking", source->count());
  const SceneTable table(*profile);
  std::int64_t index = 0;
  LightNotes notes;
  Result<> played = source->for_each([&](const Frame& frame) -> Result<> {
    const auto read_at = std::chrono::steady_clock::now();
    const auto processed = vision.process(frame.image.view(), frame.time);
    if (!processed) return fail(about(frame.name(), processed.error()));
    const Scene& scene = **processed;
    const CameraSight seen{.frame = &frame, .scene = &scene};
    for (const auto& output : arguments.outputs) {
      const std::chrono::duration<double> age = std::chrono::steady_clock::now() - read_at;
      if (auto sent = output->send({scene, {&seen, 1}, age.count()}); !sent) return sent;
    }
    if (pictures.wanted()) {
      auto written = pictures.write(frame, vision.labels(frame.image.view()), scene);
      if (!written) return written;
    }
    const std::string text = arguments.json ? scene_json(scene, index, frame.short_name()) + '\n'
                                            : (index == 0 ? table.heading() : "") +
                                                  table.rows(scene, index, frame.short_name());
    notes.tell_of(scene, index);
    ++index;
    progress.advance();
    return print(text);
  });
  for (const auto& output : arguments.outputs) {
    if (auto closed = output->close(); !closed && played) played = closed;
  }
  // What was learned before a source broke off is worth keeping too.
  const Result<> saved =
      arguments.save ? save_lights(vision, *profile, arguments.profile) : Result<>{};
  return played ? saved : played;
}

}  // namespace

Command add_run(CLI::App& app) {
  const auto arguments = std::make_shared<RunArguments>();
  CLI::App* command =
      app.add_subcommand("run", "Find the robot, the ball and the goals in each frame");
  command->footer("Example:\n  ocellus run frames/ --profile robot.json --stills --overlay seen/");
  command->add_option("--profile", arguments->profile, "What 'ocellus calibrate' saved")
      ->required()
      ->type_name("FILE");
  command->add_flag("--json", arguments->json, "Print a line of JSON for each frame");
  command->add_flag("--stills", arguments->stills, "The frames are unrelated: track nothing");
  command->add_option("--overlay", arguments->overlay, "Draw what is seen on each frame")
      ->type_name("DIR");
  command->add_option("--labels", arguments->labels, "Save the class of every pixel")
      ->type_name("DIR");
  command->add_flag("--save", arguments->save,
                    "At the end, add newly learned lights to the profile");
  add_choice(*command, "--light-method", kLightMethodNames, arguments->light_method,
             "How a change of light is noticed");
  for (const auto& output : arguments->outputs) output->add_options(*command);
  arguments->source.add_to(*command);
  return {command, [=] { return run(*arguments); }};
}

}  // namespace ocellus::cli
