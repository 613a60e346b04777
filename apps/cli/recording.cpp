// `run --record`, and the command that looks into a recording.

#include "ocellus/io/recording.hpp"

#include "console.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/profile_file.hpp"
#include "ocellus/io/recorder.hpp"
#include "run_output.hpp"

namespace ocellus::cli {
namespace {

void tell_note(const Problem& note) { tell("note", note.message); }

RecordedTurn turn_of(const Sight& sight) {
  RecordedTurn turn{sight.scene.time, sight.work};
  for (const CameraSight& seen : sight.cameras) {
    if (seen.frame == nullptr) turn.lost.emplace_back(seen.camera, seen.scene->time);
  }
  return turn;
}

class RecordOutput final : public RunOutput {
 public:
  void add_options(CLI::App& command) override {
    command.add_option("--record", path_, "Keep the frames and the results, to replay them")
        ->type_name("FILE.mcap");
  }

  [[nodiscard]] bool wanted() const override { return path_.has_value(); }

  Result<> open(const RunContext& context) override {
    has_several_cameras_ = context.profile.camera_count() > 1;
    const RecorderOptions options{context.stills, context.live, tell_note};
    return context.inputs.check(*path_)
        .and_then([&] { return Recorder::create(*path_, context.profile, options); })
        .map([&](Recorder recorder) { recorder_.emplace(std::move(recorder)); });
  }

  Result<> send(const Sight& sight) override {
    if (sight.work || has_several_cameras_) recorder_->add(turn_of(sight));
    for (const auto& [camera, frame, scene] : sight.cameras) {
      if (frame == nullptr) continue;
      recorder_->add(RecordedFrame{frame->image.view(), scene->time, camera,
                                   frame->file.filename().string(), frame->number});
    }
    recorder_->add(RecordedScene{sight.scene.time, sight.json()});
    return {};
  }

  Result<> close() override { return recorder_->close(); }

 private:
  std::optional<std::string> path_;
  std::optional<Recorder> recorder_;
  bool has_several_cameras_ = false;
};

struct RecordingArguments {
  std::string path;
  std::optional<std::string> profile;
  bool results = false;
};

class Summary {
 public:
  void add(const Recorded& message) {
    ++counts_[message.index()];
    if (const auto* options = std::get_if<RecordedOptions>(&message)) options_ = *options;
    if (const auto* frame = std::get_if<RecordedFrame>(&message)) {
      layout_ = frame->image;
      first_time_ = first_time_.value_or(frame->time);
      last_time_ = frame->time;
    }
  }

  [[nodiscard]] std::string text() const {
    std::string text;
    for (std::size_t i = 0; i < kTopics.size(); ++i) {
      if (counts_[i] > 0) text += fmt::format("{:<20}{:>8}\n", kTopics[i].name, counts_[i]);
    }
    if (!first_time_) return text;
    return text + fmt::format("{:.2f} s of {}x{} {}, recorded {}{}.\n", last_time_ - *first_time_,
                              layout_.size.width, layout_.size.height, name_of(layout_.format),
                              options_.live ? "live" : "from files",
                              options_.stills ? " with --stills" : "");
  }

 private:
  std::array<std::int64_t, kTopics.size()> counts_{};
  RecordedOptions options_;
  ImageView layout_;
  std::optional<double> first_time_;
  double last_time_ = 0;
};

Result<> save_recorded_profile(std::string_view json, const RecordingArguments& arguments) {
  return parse_profile(json, arguments.path)
      .and_then([&](const Profile& profile) { return save_profile(profile, *arguments.profile); })
      .and_then([&] { return print(fmt::format("Saved {}.\n", *arguments.profile)); });
}

Result<> look_into(const RecordingArguments& arguments) {
  auto recording = Recording::open(arguments.path, tell_note);
  if (!recording) return fail(recording.error());
  Summary summary;
  for (;;) {
    const auto message = recording->next();
    if (!message) return fail(message.error());
    if (!*message) break;
    summary.add(**message);
    if (const auto* profile = std::get_if<RecordedProfile>(&**message);
        profile && arguments.profile) {
      return save_recorded_profile(profile->json, arguments);
    }
    if (const auto* scene = std::get_if<RecordedScene>(&**message); scene && arguments.results) {
      if (auto printed = print(fmt::format("{}\n", scene->json)); !printed) return printed;
    }
  }
  if (arguments.profile) return fail("no_profile", "{} holds no profile", arguments.path);
  return arguments.results ? Result<>{} : print(summary.text());
}

}  // namespace

std::unique_ptr<RunOutput> record_output() { return std::make_unique<RecordOutput>(); }

Command add_recording(CLI::App& app) {
  const auto arguments = std::make_shared<RecordingArguments>();
  CLI::App* command =
      app.add_subcommand("recording", "Say what a recording holds, or take out its profile");
  command->footer(
      "Example:\n  ocellus recording match.mcap --save-profile then.json\n"
      "  ocellus run match.mcap --profile then.json");
  command->add_option("FILE", arguments->path, "From 'ocellus run --record'")->required();
  CLI::Option* results = command->add_flag("--results", arguments->results,
                                           "Print the lines that 'run --json' gave then");
  command->add_option("--save-profile", arguments->profile, "Save the profile that it started with")
      ->type_name("FILE")
      ->excludes(results);
  return {command, [=] { return look_into(*arguments); }};
}

}  // namespace ocellus::cli
