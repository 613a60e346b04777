#include "source_arguments.hpp"

#include <algorithm>
#include <cmath>

#include "command.hpp"
#include "console.hpp"
#include "ocellus/io/thread_pool.hpp"
#include "sim_source.hpp"

namespace ocellus::cli {
namespace {

constexpr Names<YuvRange, 2> kRangeNames{
    {{"full", YuvRange::kFull}, {"limited", YuvRange::kLimited}}};

/// More decoders than this only wait for the frames' consumer.
constexpr int kMaxReadAhead = 4;

/// Enough to carry a robot round a field, or a board round the frame.
constexpr int kSeconds = 15;
constexpr int kGathered = 30;

/// Notes about how a picture was saved, which hold for all of a camera's pictures alike.
bool repeats(const Problem& note) {
  return note.code == "rotated" || note.code == "alpha_ignored" || note.code == "bit_depth";
}

FrameSource replay(std::shared_ptr<const std::vector<Frame>> frames) {
  return FrameSource::of(
      [frames = std::move(frames), given = std::size_t{0}]() mutable -> std::optional<Frame> {
        if (given == frames->size()) return std::nullopt;
        const Frame& held = (*frames)[given++];
        return Frame{ImageBuffer::copy_of(held.image.view()), held.file, held.number,
                     held.time - frames->front().time};
      });
}

}  // namespace

void SourceArguments::add_to(CLI::App& command) {
  command
      .add_option_function<std::vector<std::string>>(
          "SOURCE", [this](const auto& paths) { paths_.assign(paths.begin(), paths.end()); },
          "Pictures, folders, videos, /dev/video0, gst:PIPELINE or sim:SCENARIO")
      ->required()
      ->type_name("");
  command.add_option("--threads", threads, "Use at most this many threads (default: all cores)")
      ->type_name("N")
      ->check(between(0, 1024));
  command.add_option("--seed", seed, "The same frames and seed give the same result (default: 0)")
      ->type_name("N");

  command.option_defaults()->group("Reading frames");
  const auto set_layout = [this](const std::string& text) {
    const auto layout = parse_raw_layout(text);
    if (!layout) throw CLI::ValidationError("--raw", layout.error().message);
    options_.raw = *layout;
  };
  command
      .add_option_function<std::string>(
          "--raw", set_layout, "Each SOURCE is a file, or -, of bare frames such as 640x480:yuyv")
      ->type_name("WxH:FORMAT[:STRIDE]");
  add_choice(command, "--range", kRangeNames, range_, "The range of raw YUV (default: limited)");
  command
      .add_option("--fps", mode_.rate, "The rate of pictures, raw frames or a camera (default: 30)")
      ->type_name("RATE")
      ->check(between(0.001, 10000));
  command
      .add_option("--bits", options_.decode.bits, "How many bits of a 16-bit picture are in use")
      ->type_name("N")
      ->check(between(8, 16));
  command.add_flag("--partial", options_.decode.partial, "Use what is left of a damaged picture");
  command.add_flag("--keep-going", options_.keep_going,
                   "Pass over unreadable pictures, and damage in a video");
  const auto set_mode = [this](const std::string& text) {
    const auto mode = parse_camera_mode(text);
    if (!mode) throw CLI::ValidationError("--capture", mode.error().message);
    mode_ = {mode->size, mode->format, mode_.rate};
  };
  command
      .add_option_function<std::string>(
          "--capture", set_mode, "What to ask of a camera (default: as calibrated, or 640x480)")
      ->type_name("WxH[:FORMAT]");
  command
      .add_option("--seconds", seconds,
                  fmt::format("How long to use a camera (default: {}, but run goes on)", kSeconds))
      ->type_name("S")
      ->check(between(0.001, 1e7));
}

Result<SourceOptions> SourceArguments::options() const {
  SourceOptions options = options_;
  options.rate = mode_.rate.value_or(options.rate);
  if (range_ && !options.raw) {
    return fail("usage", "--range is for --raw frames; pictures and videos state their own");
  }
  if (range_) options.raw->range = *range_;
  if (!options.raw && std::ranges::count(paths_, "-") > 0) {
    return fail("usage", "standard input needs --raw WxH:FORMAT, as in --raw 640x480:yuyv");
  }
  const int cores = ThreadPool(threads).threads();
  options.read_ahead = cores > 1 ? std::min(cores, kMaxReadAhead) : 0;
  return options;
}

Result<> SourceArguments::check() const {
  return options().map([](const SourceOptions&) {});
}

bool SourceArguments::has_camera() const {
  return std::ranges::any_of(paths_, is_camera, &std::filesystem::path::native);
}

Result<FrameSource> SourceArguments::open(CameraOptions usual) {
  if (!has_camera()) return open_files(paths_);
  return open_camera(std::move(usual), true).and_then([this](LiveCamera camera) {
    return gather(camera);
  });
}

Result<FrameSource> SourceArguments::open_files(std::span<const std::filesystem::path> paths) {
  return options().and_then([&](SourceOptions options) {
    options.on_note = [this](const Problem& problem) { note(problem); };
    return open_with(paths, std::move(options));
  });
}

Result<CameraOptions> SourceArguments::camera_options(CameraOptions usual) const {
  if (options_.raw || range_) {
    return fail("usage", "a camera states its own layout; ask for one with --capture WxH:FORMAT");
  }
  usual.mode = {mode_.size ? mode_.size : usual.mode.size, mode_.format, mode_.rate};
  return usual;
}

Result<LiveCamera> SourceArguments::open_camera(CameraOptions usual, bool settings_matter) {
  if (paths_.size() > 1) return fail("usage", "a live camera must be the only SOURCE");
  Result<LiveCamera> camera = camera_options(std::move(usual)).and_then([&](const auto& options) {
    return LiveCamera::open(paths_.front().native(), options);
  });
  if (!camera) return camera;
  for (const Problem& problem : camera->notes()) {
    if (settings_matter || problem.code != "settings_not_restored") note(problem);
  }
  return camera;
}

Result<FrameSource> SourceArguments::gather(LiveCamera& camera) {
  const double span = seconds.value_or(kSeconds);
  tell("note",
       fmt::format("gathering frames for {:g} s; show the camera different views, slowly", span));
  Progress progress("Gathering", kGathered);
  auto frames = gather_frames(camera, span, kGathered, [&] { progress.advance(); });
  if (!frames) return fail(frames.error());
  gathered_ = std::make_shared<const std::vector<Frame>>(*std::move(frames));
  return reopen();
}

Result<FrameSource> SourceArguments::reopen() const {
  if (gathered_) return replay(gathered_);
  return options().and_then(
      [this](SourceOptions options) { return open_with(paths_, std::move(options)); });
}

Result<FrameSource> SourceArguments::open_with(std::span<const std::filesystem::path> paths,
                                               SourceOptions options) const {
  if (mode_.size) return fail("usage", "--capture is for a live camera");
  const auto is_sim = [](const auto& path) { return path.native().starts_with(kSimSource); };
  if (std::ranges::none_of(paths, is_sim)) {
    if (seconds) return fail("usage", "--seconds is for a live camera, or a scenario");
    return FrameSource::open(paths, std::move(options));
  }
  if (paths.size() > 1) return fail("usage", "a scenario must be the only SOURCE");
  return open_sim(paths.front().native(), seed, seconds.value_or(INFINITY), threads);
}

void SourceArguments::note(const Problem& problem) {
  if (repeats(problem) && std::ranges::count(notes_, problem.code, &Problem::code) > 0) return;
  notes_.push_back(problem);
  tell("note", problem.message + (repeats(problem) ? " (said once, for all such frames)" : ""));
}

bool SourceArguments::has_pipe() const {
  return std::ranges::any_of(paths_, [](const std::filesystem::path& path) {
    std::error_code ignored;
    return path == "-" || (std::filesystem::is_other(path, ignored) && !is_camera(path.native()));
  });
}

InputGuard SourceArguments::guard_for(const FrameSource& source) const {
  InputGuard guard;
  for (const std::filesystem::path& path : paths_) guard.protect(path);
  for (const std::filesystem::path& file : source.files()) guard.protect(file);
  return guard;
}

}  // namespace ocellus::cli
