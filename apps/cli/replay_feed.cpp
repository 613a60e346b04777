#include "replay_feed.hpp"

#include <algorithm>
#include <map>

#include "console.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "ocellus/io/recording.hpp"
#include "ocellus/robot/cameras.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

/// From a camera's number in the recording to that in the cast.
using CameraMap = std::map<int, int>;

class ReplayFeed final : public Feed {
 public:
  ReplayFeed(fs::path path, Recording recording, CameraMap cameras, const RecordedTurn& first,
             bool keep_going)
      : path_(std::move(path)),
        recording_(std::move(recording)),
        cameras_(std::move(cameras)),
        was_live_(first.work.has_value()),
        keep_going_(keep_going),
        first_(first) {}

  Result<std::span<const News>> next() override {
    news_.clear();
    frames_.clear();
    work_.ended.clear();
    if (first_) take(*std::exchange(first_, std::nullopt));
    for (;;) {
      const auto message = recording_.next();
      if (!message && !keep_going_) return fail(message.error());
      if (!message) {
        tell("note", message.error().message);
      } else if (!*message ||
                 (std::holds_alternative<RecordedScene>(**message) && !news_.empty())) {
        break;
      } else if (const auto* const turn = std::get_if<RecordedTurn>(&**message)) {
        take(*turn);
      } else if (const auto* const frame = std::get_if<RecordedFrame>(&**message)) {
        take(*frame);
      }
    }
    sorted_.clear();
    for (const auto& [camera, news] : news_) sorted_.push_back(news);
    return sorted_;
  }

  [[nodiscard]] bool is_live() const override { return false; }
  [[nodiscard]] const WorkNews* recorded_work() const override {
    return was_live_ ? &work_ : nullptr;
  }

 private:
  void take(const RecordedTurn& turn) {
    if (turn.work) {
      work_.launched = turn.work->launched;
      work_.ended.insert(work_.ended.end(), turn.work->ended.begin(), turn.work->ended.end());
    }
    for (const auto& [recorded, time] : turn.lost) {
      if (cameras_.contains(recorded)) news_[recorded] = {cameras_[recorded], nullptr, time};
    }
  }

  void take(const RecordedFrame& frame) {
    if (!cameras_.contains(frame.camera)) return;
    const Frame& kept = frames_[frame.camera] = frame_of(frame, path_);
    news_[frame.camera] = {cameras_[frame.camera], &kept, frame.time};
  }

  fs::path path_;
  Recording recording_;
  CameraMap cameras_;
  bool was_live_;
  bool keep_going_;
  std::optional<RecordedTurn> first_;
  std::map<int, Frame> frames_;
  std::map<int, News> news_;
  std::vector<News> sorted_;
  WorkNews work_;
};

CameraMap match_cameras(const Profile& then, const Profile& now) {
  if (then.camera_count() == 1 && now.camera_count() == 1) return {{0, 0}};
  CameraMap cameras;
  for (int recorded = 0; recorded < then.camera_count(); ++recorded) {
    const Result<int> index = camera_index(now, name_of(then.camera_at(recorded).camera));
    if (index) cameras[recorded] = *index;
  }
  return cameras;
}

}  // namespace

Result<std::unique_ptr<Feed>> open_replay(const Cast& cast, bool keep_going) {
  const fs::path& path = cast.sources.front().front();
  const auto is_only_source = [&](const auto& paths) { return paths == std::vector{path}; };
  if (!std::ranges::all_of(cast.sources, is_only_source) || !is_recording(path)) return nullptr;

  // Notes wait until it is known that no other feed will give them.
  const auto is_chosen = std::make_shared<bool>(false);
  auto recording = Recording::open(path, [=](const Problem& note) {
    if (*is_chosen) tell("note", note.message);
  });
  if (!recording) return fail(recording.error());
  Result<Profile> then = fail("no_profile", "{} holds no profile", path.string());
  auto message = recording->next();
  for (; message && *message && (*message)->index() < 2; message = recording->next()) {
    const auto* const profile = std::get_if<RecordedProfile>(&**message);
    if (profile != nullptr) then = parse_profile(profile->json, path.string());
  }
  const auto* const turn = message && *message ? std::get_if<RecordedTurn>(&**message) : nullptr;
  if (turn == nullptr && cast.sources.size() == 1) return nullptr;
  if (!then) return fail(then.error());
  const CameraMap cameras = match_cameras(*then, cast.profile);
  if (turn == nullptr || cameras.empty()) {
    return fail("usage", "{} does not name the profile's cameras; choose one with --camera",
                path.string());
  }
  *is_chosen = true;
  return std::make_unique<ReplayFeed>(path, std::move(*recording), cameras, *turn, keep_going);
}

}  // namespace ocellus::cli
