#include "ocellus/io/frame_source.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <utility>

#include "clip.hpp"
#include "inputs.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/recording.hpp"

namespace ocellus {
namespace {

/// What the pictures that are decoded ahead may hold together. Larger ones wait their turn.
constexpr std::int64_t kReadAheadPixels = 12'000'000;

bool has_at_most(const std::filesystem::path& picture, std::int64_t pixels) {
  constexpr std::size_t kHeaderReach = 1 << 17;
  const auto size = declared_size(read_head(picture, kHeaderReach).value_or(""));
  return size && std::int64_t{size->width} * size->height <= pixels;
}

class GivenClip final : public Clip {
 public:
  explicit GivenClip(std::function<std::optional<Frame>()> next) : next_(std::move(next)) {}

  Result<std::optional<Frame>> next() override { return next_(); }

 private:
  std::function<std::optional<Frame>()> next_;
};

}  // namespace

struct FrameSource::State {
  SourceOptions options;
  std::vector<Input> inputs;
  std::size_t opened = 0;  ///< How many inputs have been started on.
  std::unique_ptr<Clip> clip;
  std::deque<std::future<Result<Picture>>> pictures;  ///< Of the inputs from `opened` on.

  ImageBuffer spare;  ///< Of a picture that has been visited.

  std::optional<double> latest_time;
  double input_start = 0;  ///< Each input's clock starts a frame after the one before stopped.

  void read_ahead() {
    // The first picture has the machine to itself, so that the first result comes soon.
    const int depth = opened == 0 ? 0 : options.read_ahead;
    while (std::ssize(pictures) <= depth && opened + pictures.size() < inputs.size()) {
      const Input& input = inputs[opened + pictures.size()];
      if (input.kind != Input::Kind::kPicture) return;
      // The picture that is wanted now is decoded on this thread, as are all if no other can start.
      const bool ahead =
          !pictures.empty() && has_at_most(input.path, kReadAheadPixels / options.read_ahead);
      pictures.push_back(
          std::async(ahead ? std::launch::async | std::launch::deferred : std::launch::deferred,
                     load_picture, input.path, options.decode, std::exchange(spare, {})));
    }
  }

  Result<std::optional<Frame>> next_picture() {
    read_ahead();
    auto picture = pictures.front().get();
    pictures.pop_front();
    const Input& input = inputs[opened++];
    if (!picture) return fail(picture.error());
    for (const Problem& note : picture->notes) options.on_note(note);
    return Frame{std::move(picture->image), input.path};
  }

  /// A frame, a problem, or nothing where an input only began or ended.
  Result<std::optional<Frame>> step() {
    if (clip) {
      auto frame = clip->next();
      if (frame && !*frame) clip.reset();
      return frame;
    }
    input_start = latest_time ? *latest_time + 1 / options.rate : 0;
    if (inputs[opened].kind == Input::Kind::kPicture) return next_picture();
    const Input& input = inputs[opened++];
    const auto open = input.kind == Input::Kind::kRaw ? open_raw
                      : is_recording(input.path)      ? open_recording
                                                      : open_video;
    auto opening = open(input.path, options);
    if (!opening) return fail(opening.error());
    clip = std::move(*opening);
    return std::nullopt;
  }
};

std::string Frame::name() const {
  return number ? fmt::format("{}#{}", file.string(), *number) : file.string();
}

std::string Frame::short_name() const { return std::filesystem::path(name()).filename().string(); }

Result<FrameSource> FrameSource::open(std::span<const std::filesystem::path> paths,
                                      SourceOptions options) {
  auto inputs = list_inputs(paths, options);
  if (!inputs) return fail(inputs.error());
  auto state = std::make_unique<State>();
  state->options = std::move(options);
  state->inputs = std::move(*inputs);
  return FrameSource(std::move(state));
}

FrameSource FrameSource::of(std::function<std::optional<Frame>()> next) {
  auto state = std::make_unique<State>();
  state->clip = std::make_unique<GivenClip>(std::move(next));
  return FrameSource(std::move(state));
}

FrameSource::FrameSource(std::unique_ptr<State> state) : state_(std::move(state)) {}
FrameSource::FrameSource(FrameSource&&) noexcept = default;
FrameSource& FrameSource::operator=(FrameSource&&) noexcept = default;
FrameSource::~FrameSource() = default;

Result<std::optional<Frame>> FrameSource::next() {
  State& state = *state_;
  while (state.clip || state.opened < state.inputs.size()) {
    auto frame = state.step();
    if (!frame) {
      if (!state.options.keep_going) return frame;
      state.options.on_note(frame.error());
    } else if (*frame) {
      double& time = (*frame)->time;
      state.latest_time = time = std::max(state.input_start + time, state.latest_time.value_or(0));
      return frame;
    }
  }
  if (state.latest_time) return std::nullopt;
  if (state.inputs.size() != 1) return fail("no_frames", "no frame could be read");
  const auto& path = state.inputs.front().path;
  return fail("no_frames", "no frame came from {}", path == "-" ? "standard input" : path.string());
}

Result<> FrameSource::for_each(FunctionRef<Result<>(const Frame&)> visit) {
  for (;;) {
    auto frame = next();
    if (!frame) return fail(frame.error());
    if (!*frame) return {};
    if (auto visited = visit(**frame); !visited) return visited;
    recycle(**std::move(frame));
  }
}

void FrameSource::recycle(Frame frame) {
  if (!frame.number) state_->spare = std::move(frame.image);
}

std::vector<std::filesystem::path> FrameSource::files() const {
  std::vector<std::filesystem::path> paths(state_->inputs.size());
  std::ranges::transform(state_->inputs, paths.begin(), &Input::path);
  return paths;
}

std::optional<std::size_t> FrameSource::count() const {
  const auto pictures = std::ranges::count(state_->inputs, Input::Kind::kPicture, &Input::kind);
  if (pictures == 0 || pictures != std::ssize(state_->inputs)) return std::nullopt;
  return pictures;
}

}  // namespace ocellus
