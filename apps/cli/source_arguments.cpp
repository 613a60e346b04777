#include "source_arguments.hpp"

#include <algorithm>

#include "command.hpp"
#include "console.hpp"
#include "ocellus/io/thread_pool.hpp"

namespace ocellus::cli {
namespace {

constexpr Names<YuvRange, 2> kRangeNames{
    {{"full", YuvRange::kFull}, {"limited", YuvRange::kLimited}}};

/// More decoders than this only wait for the frames' consumer.
constexpr int kMaxReadAhead = 4;

/// Notes about how a picture was saved, which hold for all of a camera's pictures alike.
bool repeats(const Problem& note) {
  return note.code == "rotated" || note.code == "alpha_ignored" || note.code == "bit_depth";
}

}  // namespace

void SourceArguments::add_to(CLI::App& command) {
  command
      .add_option_function<std::vector<std::string>>(
          "SOURCE", [this](const auto& paths) { paths_.assign(paths.begin(), paths.end()); },
          "Pictures, folders of pictures, or videos")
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
  command.add_option("--fps", options_.rate, "The rate of pictures and raw frames (default: 30)")
      ->type_name("RATE")
      ->check(between(0.001, 10000));
  command
      .add_option("--bits", options_.decode.bits, "How many bits of a 16-bit picture are in use")
      ->type_name("N")
      ->check(between(8, 16));
  command.add_flag("--partial", options_.decode.partial, "Use what is left of a damaged picture");
  command.add_flag("--keep-going", options_.keep_going,
                   "Pass over unreadable pictures, and damage in a video");
}

Result<SourceOptions> SourceArguments::options() const {
  SourceOptions options = options_;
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

Result<FrameSource> SourceArguments::open() {
  return options().and_then([this](SourceOptions options) {
    options.on_note = [this](const Problem& problem) { note(problem); };
    return FrameSource::open(paths_, std::move(options));
  });
}

Result<FrameSource> SourceArguments::reopen() const {
  return options().and_then(
      [this](SourceOptions options) { return FrameSource::open(paths_, std::move(options)); });
}

void SourceArguments::note(const Problem& problem) {
  if (repeats(problem) && std::ranges::count(notes_, problem.code, &Problem::code) > 0) return;
  notes_.push_back(problem);
  tell("note", problem.message + (repeats(problem) ? " (said once, for all such frames)" : ""));
}

bool SourceArguments::has_pipe() const {
  return std::ranges::any_of(paths_, [](const std::filesystem::path& path) {
    std::error_code ignored;
    return path == "-" || std::filesystem::is_other(path, ignored);
  });
}

InputGuard SourceArguments::guard_for(const FrameSource& source) const {
  InputGuard guard;
  for (const std::filesystem::path& path : paths_) guard.protect(path);
  for (const std::filesystem::path& file : source.files()) guard.protect(file);
  return guard;
}

}  // namespace ocellus::cli
