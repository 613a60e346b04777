#include <algorithm>
#include <memory>

#include "camera_option.hpp"
#include "command.hpp"
#include "console.hpp"
#include "event_notes.hpp"
#include "live_printer.hpp"
#include "ocellus/formats/rig_json.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/own_thread.hpp"
#include "ocellus/io/profile_file.hpp"
#include "ocellus/io/thread_pool.hpp"
#include "ocellus/io/work_gate.hpp"
#include "ocellus/robot/channel_order.hpp"
#include "run_feed.hpp"
#include "run_output.hpp"
#include "run_pictures.hpp"
#include "summary.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

struct RunArguments {
  SourceArguments source;
  std::string profile;
  std::string camera;
  std::optional<std::string> labels;
  std::optional<std::string> overlay;
  bool json = false;
  bool stills = false;
  bool save = false;
  LightMethod light_method = LightMethod::kFloor;
  std::vector<std::unique_ptr<RunOutput>> outputs = all_run_outputs();
};

/// `learned` holds only the cameras that were run.
Result<> save_learned(const Profile& learned, const Profile& before, const std::string& path) {
  Result<Profile> adapted = before;
  for (int camera = 0; adapted && camera < learned.camera_count(); ++camera) {
    const Profile& one = learned.camera_at(camera);
    adapted = with_camera(*adapted, one, one.camera.name);
  }
  if (!adapted) return fail(adapted.error());
  if (*adapted == before) {
    tell("note", fmt::format("nothing new was learned, so {} stays as it is", path));
    return {};
  }
  if (const auto now = load_profile(path); !now || *now != before) {
    return fail("profile_changed",
                "{} was changed during the run, so what was learned was not saved over it", path);
  }
  return save_profile(*adapted, path).map([&] {
    const bool refitted = adapted->camera.placement != before.camera.placement;
    tell("note", fmt::format("saved {} with {} lights{}; the version before is {}", path,
                             learned.palette_count(), refitted ? " and its mirror refitted" : "",
                             backup_path(path).string()));
  });
}

bool is_gated(const Feed& feed) { return feed.is_live() || feed.recorded_work() != nullptr; }

/// The loop from frames to results.
class Run {
 public:
  Run(const RunArguments& arguments, const Cast& cast, Feed& feed)
      : arguments_(arguments),
        cast_(cast),
        feed_(feed),
        // Decoding pictures takes ten times as long as looking at them, and has the other cores.
        pool_(feed.count() ? 1 : arguments.source.threads),
        rig_(cast.profile, {.stills = arguments.stills,
                            .executor = &pool_,
                            .light_method = arguments.light_method,
                            .launcher = is_gated(feed) ? WorkGate::launch : on_own_thread,
                            .live = is_gated(feed)}),
        table_(cast.profile),
        notes_(cast.sources.size()) {}

  [[nodiscard]] Result<> open() {
    inputs_.protect(arguments_.profile);
    feed_.protect(inputs_);
    for (int camera = 0; camera < cast_.profile.camera_count(); ++camera) {
      for (const fs::path& path : cast_.sources[camera]) inputs_.protect(path);
      if (const Result<> usable = rig_.prepare(camera); !usable) {
        return fail(about(arguments_.profile, usable.error()));
      }
      pictures_.emplace_back(folder_for(arguments_.labels, camera),
                             folder_for(arguments_.overlay, camera),
                             cast_.profile.camera_at(camera), inputs_);
    }
    for (const PictureWriter& pictures : pictures_) {
      if (auto ready = pictures.prepare(); !ready) return ready;
    }
    const RunContext context{cast_.profile, inputs_, arguments_.stills, feed_.is_live()};
    for (const auto& output : arguments_.outputs) {
      if (auto open = output->open(context); !open) return open;
    }
    return {};
  }

  [[nodiscard]] Result<> play() {
    Progress progress("Looking", feed_.count());
    for (;; ++turns_, progress.advance()) {
      const auto news = feed_.next();
      if (!news) return fail(news.error());
      if (news->empty()) return {};
      if (Result<> done = turn(*news); !done) return done;
    }
  }

  /// Closes everything, and gives the first problem.
  [[nodiscard]] Result<> close() {
    Result<> closed;
    for (const auto& output : arguments_.outputs) {
      if (Result<> this_one = output->close(); closed) closed = std::move(this_one);
    }
    feed_.tell_totals();
    const Result<> printed = printer_.finish();
    return closed ? printed : closed;
  }

  [[nodiscard]] Profile profile() const { return rig_.profile(); }

 private:
  [[nodiscard]] std::string_view name_of(int camera) const {
    return ocellus::name_of(cast_.profile.camera_at(camera).camera);
  }

  [[nodiscard]] std::optional<fs::path> folder_for(const std::optional<std::string>& given,
                                                   int camera) const {
    if (!given || cast_.profile.camera_count() == 1) return given;
    return fs::path(*given) / name_of(camera);
  }

  Result<> turn(std::span<const Feed::News> news) {
    const double read_at = camera_clock();
    std::optional<WorkNews> work;
    if (is_gated(feed_))
      work = feed_.is_live() ? gate_.pass() : gate_.pass_as(*feed_.recorded_work());
    sights_.clear();
    for (const auto& [camera, frame, time] : news) {
      const Result<const Scene*> seen = frame != nullptr
                                            ? rig_.look(camera, frame->image.view(), time)
                                            : &rig_.lose(camera, time);
      if (!seen) return fail(about(frame->name(), seen.error()));
      sights_.push_back({camera, frame, *seen});
    }
    const Scene& scene = rig_.merge();
    const double captured_at = feed_.is_live() ? scene.time : read_at;
    const auto json = [&] { return rig_json(scene, turns_, source(), cast_.profile, rig_, {}); };
    for (const auto& output : arguments_.outputs) {
      if (auto sent = output->send({scene, sights_, camera_clock() - captured_at, json, work});
          !sent) {
        return sent;
      }
    }
    for (const auto& [camera, frame, own] : sights_) {
      if (frame == nullptr) continue;
      tell_of(camera, *frame, *own);
      if (!pictures_[camera].wanted()) continue;
      const LabelImage labels = rig_.labels(camera, frame->image.view());
      if (auto written = pictures_[camera].write(*frame, labels, rig_.unmounted(camera));
          !written) {
        return written;
      }
    }
    if (std::ranges::count(scene.events, "cameras_disagree") > 0) {
      tell("warning", "the cameras disagree on where the robot is; check each one's --mount");
    }
    return feed_.is_live() ? printer_.print(text_of(scene)) : print(text_of(scene));
  }

  void tell_of(int camera, const Frame& frame, const Scene& scene) {
    Scene rest{.events = scene.events, .light = scene.light};
    if (std::erase(rest.events, "channels_swapped") > 0) {
      tell("warning", about(frame.name(), channels_swapped(frame.image.view().format)).message);
    }
    notes_[camera].tell_of(rest, turns_);
  }

  [[nodiscard]] std::string source() const {
    const auto seeing = std::ranges::find_if(sights_, &CameraSight::frame);
    return seeing != sights_.end() ? seeing->frame->short_name() : "(lost)";
  }

  [[nodiscard]] std::string text_of(const Scene& scene) const {
    if (!arguments_.json) {
      return (turns_ == 0 ? table_.heading() : "") + table_.rows(scene, turns_, source());
    }
    std::optional<LiveState> live;
    if (feed_.is_live()) live = {camera_clock() - scene.time, feed_.unused()};
    return rig_json(scene, turns_, source(), cast_.profile, rig_, live) + '\n';
  }

  const RunArguments& arguments_;
  const Cast& cast_;
  Feed& feed_;
  ThreadPool pool_;
  Rig rig_;
  WorkGate gate_;  // After the rig, so that its work ends first.
  SceneTable table_;
  InputGuard inputs_;
  std::vector<PictureWriter> pictures_;
  std::vector<EventNotes> notes_;
  std::vector<CameraSight> sights_;
  LivePrinter printer_;
  std::int64_t turns_ = 0;
};

Result<> run(RunArguments& arguments) {
  if (Result<> sound = arguments.source.check(); !sound) return sound;
  const auto profile = load_profile(arguments.profile);
  if (!profile) return fail(profile.error());
  const auto cast = cast_of(*profile, arguments.source, arguments.camera);
  if (!cast) return fail(about(arguments.profile, cast.error()));
  if (arguments.save) {
    if (const auto can_save = profile_to_replace(arguments.profile); !can_save)
      return fail(can_save.error());
  }
  const auto feed = Feed::open(*cast, arguments.source);
  if (!feed) return fail(feed.error());
  std::erase_if(arguments.outputs, [](const auto& output) { return !output->wanted(); });
  Run run(arguments, *cast, **feed);
  if (Result<> open = run.open(); !open) return open;

  const Result<> played = run.play();
  Result<> closed = run.close();
  // What was learned before a source broke off is worth keeping too.
  Result<> saved =
      arguments.save ? save_learned(run.profile(), *profile, arguments.profile) : Result<>{};
  if (!played) return fail(played.error());
  if (!closed) return closed;
  return saved;
}

}  // namespace

Command add_run(CLI::App& app) {
  const auto arguments = std::make_shared<RunArguments>();
  CLI::App* command =
      app.add_subcommand("run", "Find the robot, the ball and the goals in each frame");
  command->footer(
      "Example:\n  ocellus run frames/ --profile robot.json --stills --overlay seen/\n"
      "  ocellus run /dev/video0 --profile robot.json --json\n"
      "  ocellus run front=/dev/video0 rear=/dev/video2 --profile robot.json");
  command->add_option("--profile", arguments->profile, "What 'ocellus calibrate' saved")
      ->required()
      ->type_name("FILE");
  add_camera_name(*command, arguments->camera);
  command->add_flag("--json", arguments->json, "Print a line of JSON for each frame");
  command->add_flag("--stills", arguments->stills, "The frames are unrelated: track nothing");
  command->add_option("--overlay", arguments->overlay, "Draw what is seen on each frame")
      ->type_name("DIR");
  command->add_option("--labels", arguments->labels, "Save the class of every pixel")
      ->type_name("DIR");
  command->add_flag("--save", arguments->save,
                    "At the end, save new lights and a refitted mirror in the profile");
  add_choice(*command, "--light-method", kLightMethodNames, arguments->light_method,
             "How a change of light is noticed");
  for (const auto& output : arguments->outputs) output->add_options(*command);
  arguments->source.add_to(*command);
  return {command, [=] { return run(*arguments); }};
}

}  // namespace ocellus::cli
