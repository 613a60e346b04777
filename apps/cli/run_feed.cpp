#include "run_feed.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "console.hpp"
#include "ocellus/formats/text.hpp"
#include "ocellus/io/recording.hpp"
#include "ocellus/robot/cameras.hpp"
#include "replay_feed.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

/// The frames of several files come together where their times are the same.
class FileFeed final : public Feed {
 public:
  explicit FileFeed(std::vector<FrameSource> sources) {
    for (FrameSource& source : sources) reels_.push_back({std::move(source)});
  }

  Result<std::span<const News>> next() override {
    constexpr double kTogether = 0.004;
    double earliest = INFINITY;
    for (Reel& reel : reels_) {
      if (std::exchange(reel.shown, false)) {
        if (reel.frame) reel.source.recycle(*std::move(reel.frame));
        auto frame = reel.source.next();
        if (!frame) return fail(frame.error());
        reel.frame = *std::move(frame);
      }
      if (reel.frame) earliest = std::min(earliest, reel.frame->time);
    }
    news_.clear();
    for (int camera = 0; camera < std::ssize(reels_) && std::isfinite(earliest); ++camera) {
      Reel& reel = reels_[camera];
      reel.shown = reel.frame && reel.frame->time < earliest + kTogether;
      if (reel.shown) news_.push_back({camera, &*reel.frame, reel.frame->time});
      if (!reel.frame) news_.push_back({camera, nullptr, earliest});
    }
    return news_;
  }

  [[nodiscard]] bool is_live() const override { return false; }

  [[nodiscard]] std::optional<std::size_t> count() const override {
    std::size_t most = 0;
    for (const Reel& reel : reels_) {
      if (!reel.source.count()) return std::nullopt;
      most = std::max(most, *reel.source.count());
    }
    return most;
  }

  void protect(InputGuard& guard) const override {
    for (const Reel& reel : reels_) {
      for (const fs::path& file : reel.source.files()) guard.protect(file);
    }
  }

 private:
  struct Reel {
    FrameSource source;
    std::optional<Frame> frame;
    bool shown = true;
  };
  std::vector<Reel> reels_;
  std::vector<News> news_;
};

class LiveFeed final : public Feed {
 public:
  LiveFeed(const std::vector<CameraFeed::Camera>& cameras, std::optional<double> seconds)
      : feed_(cameras,
              [](const Problem& note) {
                tell(note.code == "source_found" ? "note" : "warning", note.message);
              }),
        seconds_(seconds.value_or(INFINITY)) {
    for (const CameraFeed::Camera& camera : cameras) names_.push_back(camera.source);
    end_on_signals();
    never_wait_to_tell();
  }

  Result<std::span<const News>> next() override {
    while (!is_told_to_end() && camera_clock() < end_.value_or(INFINITY)) {
      auto news = feed_.next();
      if (!news && news.error().code == "source_ended") break;
      if (news && news->empty()) continue;
      tell_of_losses();
      if (!end_) end_ = camera_clock() + seconds_;
      return news;
    }
    return std::span<const News>();
  }

  [[nodiscard]] bool is_live() const override { return true; }

  [[nodiscard]] std::int64_t unused() const override {
    std::int64_t count = 0;
    for (int camera = 0; camera < std::ssize(names_); ++camera)
      count += feed_.counts(camera).unused();
    return count;
  }

  void tell_totals() const override {
    for (int camera = 0; camera < std::ssize(names_); ++camera) {
      const FrameCounts counts = feed_.counts(camera);
      if (counts.used + counts.unused() == 0) continue;
      tell("note", fmt::format("{}: {} used, {} dropped by the driver, {} damaged, {} passed over "
                               "for newer ones",
                               names_[camera], counted(counts.used, "frame"), counts.dropped,
                               counts.damaged, counts.skipped));
    }
  }

 private:
  /// A stream may well start with a bad frame or two.
  void tell_of_losses() {
    constexpr std::int64_t kWorthTelling = 10;
    for (int camera = 0; camera < std::ssize(names_) && !told_of_losses_; ++camera) {
      const FrameCounts counts = feed_.counts(camera);
      if (counts.dropped + counts.damaged < kWorthTelling) continue;
      told_of_losses_ = true;
      tell("warning", fmt::format("{} is losing frames; check its cable and the processor's load",
                                  names_[camera]));
    }
  }

  CameraFeed feed_;
  std::vector<std::string> names_;
  double seconds_;
  std::optional<double> end_;
  bool told_of_losses_ = false;
};

Result<std::unique_ptr<Feed>> open_cameras(const Cast& cast, const SourceArguments& source) {
  std::vector<CameraFeed::Camera> cameras;
  for (int index = 0; index < cast.profile.camera_count(); ++index) {
    const std::vector<fs::path>& paths = cast.sources[index];
    if (paths.size() > 1 || !is_camera(paths.front().native())) {
      return fail("usage",
                  "a live camera goes with no other SOURCE but the profile's other cameras, as in "
                  "front=/dev/video0 rear=/dev/video2");
    }
    const CameraSetup& setup = cast.profile.camera_at(index).camera;
    const auto options = source.camera_options(as_calibrated(setup));
    if (!options) return fail(options.error());
    cameras.push_back({paths.front(), *options});
    if (setup.sensor) continue;
    tell("note", fmt::format("the profile has no settings for {}, whose colours may drift; "
                             "calibrate on the camera itself to lock them",
                             paths.front().string()));
  }
  return std::make_unique<LiveFeed>(cameras, source.seconds);
}

}  // namespace

Result<Cast> cast_of(const Profile& profile, const SourceArguments& source,
                     const std::string& camera) {
  std::map<int, std::vector<fs::path>> by_camera;
  for (const fs::path& path : source.paths()) {
    const std::string& text = path.native();
    const std::size_t sign = text.find('=');
    std::error_code ignored;
    const bool named = sign != std::string::npos && check_camera_name(text.substr(0, sign)) &&
                       !fs::exists(path, ignored);
    const Result<int> index = camera_index(profile, named ? text.substr(0, sign) : camera);
    if (!index && index.error().code == "which_camera") {
      if (source.paths().size() == 1 && is_recording(path)) {
        return Cast{profile, std::vector(profile.camera_count(), source.paths())};
      }
      return fail("usage", "{}, or give each its frames as NAME=SOURCE", index.error().message);
    }
    if (!index) return fail(index.error());
    by_camera[*index].emplace_back(named ? text.substr(sign + 1) : text);
  }
  Cast cast;
  for (auto& [index, paths] : by_camera) {
    if (cast.sources.empty()) {
      cast.profile = camera_alone(profile, index);
    } else {
      cast.profile.other_cameras.push_back(profile.camera_at(index));
    }
    cast.sources.push_back(std::move(paths));
  }
  return cast;
}

Result<std::unique_ptr<Feed>> Feed::open(const Cast& cast, SourceArguments& source) {
  for (const std::vector<fs::path>& paths : cast.sources) {
    if (std::ranges::any_of(paths, is_camera, &fs::path::native)) return open_cameras(cast, source);
  }
  if (auto replay = open_replay(cast, source.keeps_going()); !replay || *replay) return replay;
  std::vector<FrameSource> sources;
  for (const std::vector<fs::path>& paths : cast.sources) {
    Result<FrameSource> opened = source.open_files(paths);
    if (!opened) return fail(opened.error());
    sources.push_back(std::move(*opened));
  }
  return std::make_unique<FileFeed>(std::move(sources));
}

}  // namespace ocellus::cli
