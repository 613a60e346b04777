#include "ocellus/io/live_camera.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <chrono>
#include <cmath>

#include "driver.hpp"
#include "ocellus/formats/text.hpp"
#include "ocellus/io/files.hpp"

namespace ocellus {
namespace {

constexpr std::string_view kV4l2 = "v4l2:";
constexpr std::string_view kGstreamer = "gst:";

/// Seconds without a frame, after which a camera is given up. Some take several to start.
constexpr double kStartingPatience = 10;
constexpr double kCameraPatience = 3;

std::string value_text(const SensorValue& value) {
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{:g}", *number);
  if (const auto* word = std::get_if<std::string>(&value)) return *word;
  return fmt::format("{:g}", fmt::join(std::get<std::vector<double>>(value), ","));
}

/// A sensor rounds what it is given to whole rows and steps of gain.
bool alike(const SensorValue& a, const SensorValue& b) {
  const auto near = [](double x, double y) { return std::abs(x - y) <= 0.015 * std::abs(x); };
  if (a.index() != b.index()) return false;
  if (const auto* number = std::get_if<double>(&a)) return near(*number, std::get<double>(b));
  const auto* list = std::get_if<std::vector<double>>(&a);
  return list != nullptr ? std::ranges::equal(*list, std::get<std::vector<double>>(b), near)
                         : a == b;
}

/// `gain is 12, not 40` for each of `wanted` that differs.
std::vector<std::string> differences(const SensorSettings& wanted, const SensorSettings& found) {
  std::vector<std::string> texts;
  for (const auto& [name, value] : wanted.values) {
    const auto has = found.values.find(name);
    if (has == found.values.end()) {
      texts.push_back(fmt::format("{} cannot be set", name));
    } else if (!alike(value, has->second)) {
      texts.push_back(
          fmt::format("{} is {}, not {}", name, value_text(has->second), value_text(value)));
    }
  }
  return texts;
}

CameraMode mode_for(const CameraOptions& options) {
  CameraMode mode = options.mode;
  if (!options.settings || options.settings->driver != "v4l2") return mode;
  const auto* const size = find_setting<std::vector<double>>(*options.settings, "size");
  const auto* const format = find_setting<std::string>(*options.settings, "format");
  const auto* const rate = find_setting<double>(*options.settings, "fps");
  const auto sane = [](double value) { return value > 0 && value <= kMaxImageSide; };
  if (!mode.size && size != nullptr && size->size() == 2 && std::ranges::all_of(*size, sane)) {
    mode.size = {static_cast<int>(size->front()), static_cast<int>(size->back())};
  }
  if (mode.format.empty() && format != nullptr) mode.format = *format;
  if (!mode.rate && rate != nullptr && sane(*rate)) mode.rate = *rate;
  return mode;
}

}  // namespace

bool is_camera(std::string_view source) {
  for (const std::string_view start : {kV4l2, kGstreamer, {"/dev/video"}, {"/dev/v4l/"}}) {
    if (source.starts_with(start)) return true;
  }
  constexpr unsigned kVideoMajor = 81;
  struct stat status{};
  return ::stat(std::string(source).c_str(), &status) == 0 && S_ISCHR(status.st_mode) &&
         major(status.st_rdev) == kVideoMajor;
}

double camera_clock() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Result<CameraMode> parse_camera_mode(std::string_view text) {
  const std::size_t colon = std::min(text.find(':'), text.size());
  const Result<ImageView> layout = parse_raw_layout(fmt::format("{}:gray", text.substr(0, colon)));
  if (!layout) return fail("bad_mode", "'{}' should be like 640x480 or 1280x720:mjpeg", text);
  CameraMode mode{layout->size};
  if (colon == text.size()) return mode;
  mode.format = ascii_lower(std::string(text.substr(colon + 1)));
  if (mode.format == "mjpg") mode.format = "mjpeg";
  return check_v4l2_format(mode.format).map([&] { return mode; });
}

std::string settings_text(const SensorSettings& settings) {
  std::string text;
  for (const auto& [name, value] : settings.values) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value_text(value));
  }
  return text;
}

struct LiveCamera::State {
  std::string name;
  std::stop_token stop;
  std::unique_ptr<Stream> stream;
  std::vector<Problem> notes;
  FrameCounts counts;
  Frame spare;
  bool spare_is_unread = false;  ///< A stream's first frame is not wasted.
  double latest_time = 0;

  Result<> wait_for(Frame& frame, double patience, FrameCounts& tally) {
    constexpr double kSlice = 0.05;
    const std::int64_t damaged_before = tally.damaged;
    for (const double end = camera_clock() + patience; camera_clock() < end;) {
      if (stop.stop_requested()) return fail("source_ended", "{} was stopped", name);
      const Result<bool> got = stream->grab(frame, kSlice, tally);
      if (!got) return fail(about(name, got.error()));
      if (!*got) continue;
      latest_time = frame.time = std::max(frame.time, latest_time);
      return {};
    }
    return fail("source_lost", "{}: {} for {:g} s", name,
                tally.damaged > damaged_before ? "every frame was damaged" : "no frame came",
                patience);
  }

  Result<> settle(const Controls& controls) {
    spare_is_unread = false;
    const double changed_at = camera_clock();
    FrameCounts ignored;
    for (int left = controls.delay(); left > 0; left -= spare.time >= changed_at ? 1 : 0) {
      if (Result<> got = wait_for(spare, kCameraPatience, ignored); !got) return got;
      // A clock that lags would otherwise keep this waiting.
      if (camera_clock() > changed_at + kCameraPatience) break;
    }
    return {};
  }

  [[nodiscard]] double period() const {
    const SensorSettings mode = stream->mode();
    const auto* const rate = find_setting<double>(mode, "fps");
    return 1 / (rate != nullptr ? *rate : 30);
  }

  [[nodiscard]] SensorSettings settings() const {
    SensorSettings settings = stream->mode();
    if (Controls* const controls = stream->controls()) controls->read(settings);
    return settings;
  }

  void compare_mode(const CameraMode& asked) {
    SensorSettings wanted =
        mode_settings("", asked.format, asked.size.value_or(Size{}), asked.rate.value_or(0));
    if (asked.format.empty()) wanted.values.erase("format");
    if (!asked.size) wanted.values.erase("size");
    if (const auto texts = differences(wanted, stream->mode()); !texts.empty()) {
      notes.push_back({"mode_changed", fmt::format("{} cannot give what was asked for: {}", name,
                                                   fmt::join(texts, "; "))});
    }
  }

  /// Some webcams forget their controls when a stream starts, so this comes after the first frame.
  Result<> restore(const SensorSettings& saved) {
    std::vector<std::string> texts{fmt::format("they are for {}", saved.driver)};
    if (saved.driver == stream->mode().driver) {
      if (Controls* const controls = stream->controls()) {
        controls->write(saved);
        if (Result<> settled = settle(*controls); !settled) return settled;
      }
      texts = differences(saved, settings());
    }
    if (texts.empty()) return {};
    notes.push_back({"settings_not_restored",
                     fmt::format("{} does not have the settings that its colours were learned "
                                 "under: {}. If colours are off, calibrate on this camera again",
                                 name, fmt::join(texts, "; "))});
    return {};
  }
};

Result<LiveCamera> LiveCamera::open(std::string_view source, const CameraOptions& options) {
  const bool pipeline = source.starts_with(kGstreamer);
  if (source.starts_with(kV4l2)) source.remove_prefix(kV4l2.size());
  auto state = std::make_unique<State>();
  state->name = pipeline ? "gst" : source;
  state->stop = options.stop;
  auto stream = pipeline ? open_gstreamer(std::string(source.substr(kGstreamer.size())))
                         : open_v4l2(state->name, mode_for(options));
  if (!stream) return fail(about(state->name, stream.error()));
  state->stream = std::move(*stream);

  FrameCounts ignored;
  Result<> ready = state->wait_for(state->spare, kStartingPatience, ignored);
  if (!ready) return fail(ready.error());
  if (const Size size = state->spare.image.size(); size != options.needed_size.value_or(size)) {
    return fail("bad_camera",
                "{} gives {}x{}, but the profile was calibrated on {}x{}; calibrate on this camera",
                state->name, size.width, size.height, options.needed_size->width,
                options.needed_size->height);
  }
  state->spare_is_unread = true;
  state->compare_mode(options.mode);
  if (options.settings) ready = state->restore(*options.settings);
  if (!ready) return fail(ready.error());
  return LiveCamera(std::move(state));
}

LiveCamera::LiveCamera(std::unique_ptr<State> state) : state_(std::move(state)) {}
LiveCamera::LiveCamera(LiveCamera&&) noexcept = default;
LiveCamera& LiveCamera::operator=(LiveCamera&&) noexcept = default;
LiveCamera::~LiveCamera() = default;

const std::vector<Problem>& LiveCamera::notes() const { return state_->notes; }
const FrameCounts& LiveCamera::counts() const { return state_->counts; }
SensorSettings LiveCamera::settings() { return state_->settings(); }

Result<> LiveCamera::read(Frame& frame) {
  State& s = *state_;
  if (std::exchange(s.spare_is_unread, false) && camera_clock() < s.spare.time + 2 * s.period()) {
    if (&frame != &s.spare) std::swap(frame, s.spare);
  } else if (Result<> got = s.wait_for(frame, kCameraPatience, s.counts); !got) {
    return got;
  }
  if (frame.file.native() != s.name) frame.file = s.name;
  frame.number = s.counts.used++ + s.counts.unused();
  return {};
}

Result<> LiveCamera::lock() {
  Controls* const controls = state_->stream->controls();
  if (controls == nullptr) return {};
  const std::vector<std::string> automatic = controls->lock();
  if (automatic.empty()) return {};
  return fail("not_locked", "The camera will not switch off {}, so its colours may drift.",
              fmt::join(automatic, ", "));
}

Dials LiveCamera::dials() {
  Controls* const controls = state_->stream->controls();
  return controls != nullptr ? controls->dials(state_->period()) : Dials{};
}

Result<> LiveCamera::set(const Exposure& exposure) {
  Controls* const controls = state_->stream->controls();
  if (controls == nullptr) return {};
  controls->set(exposure, state_->period());
  return state_->settle(*controls);
}

Result<TimedFrame> LiveCamera::frame() {
  Frame& spare = state_->spare;
  return read(spare).map([&] { return TimedFrame{spare.image.view(), spare.time}; });
}

Result<std::vector<Frame>> gather_frames(LiveCamera& camera, double seconds, int most,
                                         FunctionRef<void()> on_frame) {
  std::vector<Frame> frames;
  Frame frame;
  while (std::ssize(frames) < most) {
    if (const Result<> got = camera.read(frame); !got) {
      if (got.error().code == "source_ended" && !frames.empty()) break;
      return fail(got.error());
    }
    const double elapsed = frames.empty() ? 0 : frame.time - frames.front().time;
    if (elapsed < seconds * static_cast<double>(frames.size()) / most) continue;
    frames.push_back(std::exchange(frame, {}));
    on_frame();
    if (elapsed >= seconds) break;
  }
  return frames;
}

}  // namespace ocellus
