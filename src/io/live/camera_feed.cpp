#include "ocellus/io/camera_feed.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace ocellus {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr double kLostPeriod = 0.1;
constexpr Seconds kRetryPeriod(0.25);
/// Seconds of silence after which a camera counts as lost, though it is still waited for.
constexpr double kSilence = 0.5;
constexpr double kStartingSilence = 2;

/// Where one camera's thread leaves things for the reader.
struct Slot {
  Frame waiting;
  bool fresh = false;
  double lost_from = camera_clock() + kStartingSilence;
  std::string cause;  ///< Of the loss, as it was last told. Empty while frames come.
  bool ended = false;
  FrameCounts counts;       ///< The camera's own, to which a frame that was left here is used.
  std::int64_t unread = 0;  ///< Frames that were replaced here.

  // These are the reader's alone.
  Frame given;
  double told_lost_at = 0;
};

}  // namespace

struct CameraFeed::State {
  std::vector<Camera> cameras;
  std::function<void(const Problem&)> on_note;
  std::vector<News> news;

  std::mutex mutex;
  std::condition_variable_any changed;
  std::vector<Slot> slots;
  std::vector<Problem> notes;
  std::optional<Problem> failure;

  std::vector<std::jthread> threads;  // Last, so that they end first.

  /// The mutex must be held.
  void lose(Slot& slot, const std::string& cause) {
    slot.lost_from = 0;
    if (std::exchange(slot.cause, cause) != cause) {
      notes.push_back({"source_lost", cause + "; nothing is seen until it is back"});
    }
  }

  /// Returns why the frames stopped.
  Problem relay(LiveCamera& camera, Slot& slot) {
    std::unique_lock lock(mutex);
    const FrameCounts before = slot.counts;
    std::ranges::copy(camera.notes(), std::back_inserter(notes));
    lock.unlock();
    std::optional<double> last_time;
    for (Frame frame;;) {
      if (Result<> got = camera.read(frame); !got) return got.error();
      *frame.number += before.used + before.unused();
      const double period = frame.time - std::exchange(last_time, frame.time).value_or(frame.time);
      lock.lock();
      if (!std::exchange(slot.cause, {}).empty()) {
        notes.push_back({"source_found", fmt::format("{} is back", frame.file.string())});
      }
      std::swap(frame, slot.waiting);
      slot.unread += std::exchange(slot.fresh, true) ? 1 : 0;
      slot.counts = before + camera.counts();
      slot.lost_from = camera_clock() + std::clamp(3 * period, kSilence, kStartingSilence);
      lock.unlock();
      changed.notify_all();
    }
  }

  void serve(const std::stop_token& stop, const Camera& wanted, Slot& slot) {
    CameraOptions options = wanted.options;
    options.stop = stop;
    for (bool first = true; !stop.stop_requested(); first = false) {
      Result<LiveCamera> camera = LiveCamera::open(wanted.source, options);
      const Problem problem = camera ? relay(*camera, slot) : camera.error();
      std::unique_lock lock(mutex);
      // Later, a number may belong to some other device for a while.
      if (first && problem.code == "bad_camera") failure = problem;
      slot.ended = problem.code == "source_ended" || (first && failure);
      if (!slot.ended) lose(slot, problem.message);
      changed.notify_all();
      if (slot.ended) return;
      lock.unlock();
      // The device is let go at once, or it would come back under another number.
      camera = fail(problem);
      lock.lock();
      changed.wait_for(lock, stop, kRetryPeriod, [] { return false; });
    }
  }

  /// The mutex must be held. True if there is something to tell.
  bool collect() {
    const double now = camera_clock();
    const bool all_ended = std::ranges::all_of(slots, &Slot::ended);
    for (int index = 0; index < std::ssize(slots); ++index) {
      Slot& slot = slots[index];
      if (std::exchange(slot.fresh, false)) {
        std::swap(slot.given, slot.waiting);
        slot.given.time = std::max(slot.given.time, slot.told_lost_at);
        news.push_back({index, &slot.given, slot.given.time});
      } else if (!all_ended && now >= slot.lost_from && now >= slot.told_lost_at + kLostPeriod) {
        if (slot.cause.empty()) lose(slot, cameras[index].source + ": no frames are coming");
        slot.told_lost_at = now;
        news.push_back({index, nullptr, now});
      }
    }
    if (all_ended && !failure) failure = {"source_ended", "the stream has ended"};
    return !news.empty() || failure;
  }
};

CameraFeed::CameraFeed(std::vector<Camera> cameras, std::function<void(const Problem&)> on_note)
    : state_(std::make_unique<State>()) {
  State& s = *state_;
  s.cameras = std::move(cameras);
  s.on_note = std::move(on_note);
  s.slots.resize(s.cameras.size());
  for (std::size_t i = 0; i < s.cameras.size(); ++i) {
    s.threads.emplace_back(
        [&s, i](const std::stop_token& stop) { s.serve(stop, s.cameras[i], s.slots[i]); });
  }
}

CameraFeed::~CameraFeed() {
  for (std::jthread& thread : state_->threads) thread.request_stop();
}

Result<std::span<const CameraFeed::News>> CameraFeed::next() {
  State& s = *state_;
  s.news.clear();
  std::unique_lock lock(s.mutex);
  s.changed.wait_for(lock, Seconds(kLostPeriod), [&] { return s.collect(); });
  const std::vector<Problem> notes = std::exchange(s.notes, {});
  const std::optional<Problem> failure = s.failure;
  lock.unlock();
  for (const Problem& note : notes) s.on_note(note);
  if (failure && (s.news.empty() || failure->code != "source_ended")) return fail(*failure);
  return s.news;
}

FrameCounts CameraFeed::counts(int camera) const {
  const std::scoped_lock lock(state_->mutex);
  const Slot& slot = state_->slots[camera];
  return slot.counts +
         FrameCounts{.used = -slot.unread - (slot.fresh ? 1 : 0), .skipped = slot.unread};
}

}  // namespace ocellus
