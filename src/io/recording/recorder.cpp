#include "ocellus/io/recorder.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "../descriptor.hpp"
#include "mcap_writer.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "ocellus/formats/text.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/recording.hpp"

namespace ocellus {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kChunkBytes = 1 << 20;
constexpr std::size_t kRoomForFrames = 48 << 20;
constexpr std::size_t kRoomForAll = 128 << 20;
// Together they keep what a power loss can take under a second.
constexpr auto kSyncEvery = 250ms;
constexpr auto kLongestQueue = 500ms;
constexpr auto kPatience = 2s;

/// Renames `match.mcap` as `match.1.mcap`, or with the next number that is free.
Result<Problem> move_aside(const fs::path& path) {
  if (!is_recording(path)) {
    return fail("would_overwrite",
                "{} exists and is not a recording, so it is left alone. Choose another name",
                path.string());
  }
  std::error_code error;
  fs::path aside;
  for (int number = 1; aside.empty() || exists(symlink_status(aside, error)); ++number) {
    aside =
        fs::path(path).replace_extension(fmt::format("{}{}", number, path.extension().string()));
  }
  fs::rename(path, aside, error);
  if (error) return fail("cannot_write", "cannot rename {}: {}", path.string(), error.message());
  return Problem{"moved_aside",
                 fmt::format("the earlier {} is now {}", path.string(), aside.string())};
}

std::uint64_t nanoseconds(double time) {
  return static_cast<std::uint64_t>(std::fmin(std::fmax(std::round(1e9 * time), 0), 1e19));
}

}  // namespace

class Recorder::State {
 public:
  State(fs::path path, Descriptor file, RecorderOptions options)
      : path_(std::move(path)), file_(std::move(file)), options_(std::move(options)) {}

  void add(const Recorded& message) {
    const bool is_frame = std::holds_alternative<RecordedFrame>(message);
    Entry entry{{.channel = static_cast<std::uint16_t>(message.index()),
                 .sequence = sequences_[message.index()]++,
                 .time = nanoseconds(time_of(message))}};
    std::unique_lock lock(mutex_);
    const auto has_room = [&] { return failure_ || this->has_room(is_frame); };
    if (!options_.live && !is_behind_) changed_.wait_for(lock, kPatience, has_room);
    const std::optional<Problem> failure = failure_;
    const bool fits = has_room();
    is_behind_ = !fits || (is_behind_ && !queue_.empty());
    if (is_frame) entry.bytes.swap(spare_);
    lock.unlock();

    if (failure) return tell_once(told_failure_, *failure);
    if (fits) encode(message, entry.bytes);
    if (!fits || entry.bytes.size() + 2 * kChunkBytes > mcap::kLargestChunk) {
      dropped_frames_ += is_frame ? 1 : 0;
      return tell_once(told_slow_, {"slow_disk", fmt::format("{} is written too slowly, so some "
                                                             "frames are left out of it",
                                                             path_.string())});
    }
    lock.lock();
    queued_bytes_ += entry.bytes.size();
    queue_.push_back(std::move(entry));
    changed_.notify_all();
  }

  Result<> close() {
    if (writer_.joinable()) {
      {
        const std::scoped_lock lock(mutex_);
        is_closing_ = true;
        changed_.notify_all();
      }
      writer_.join();
      file_ = {};
      if (dropped_frames_ > 0) {
        options_.on_note({"frames_left_out", fmt::format("{} lacks {}", path_.string(),
                                                         counted(dropped_frames_, "frame"))});
      }
    }
    if (failure_) return fail(*failure_);
    return {};
  }

 private:
  struct Entry {
    mcap::Message message;
    std::string bytes;
    Clock::time_point added = Clock::now();
  };

  [[nodiscard]] bool has_room(bool is_frame) const {
    if (queue_.empty()) return true;
    if (!is_frame) return queued_bytes_ < kRoomForAll;
    return queued_bytes_ < kRoomForFrames &&
           (!options_.live || Clock::now() - queue_.front().added < kLongestQueue);
  }

  void tell_once(bool& told, const Problem& problem) const {
    if (!std::exchange(told, true)) options_.on_note(problem);
  }

  // The rest runs on the writer's thread, and throws whatever ends the recording.

  void write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const std::ptrdiff_t count = ::write(file_.number(), bytes.data(), bytes.size());
      if (count >= 0) {
        bytes.remove_prefix(count);
        continue;
      }
      if (errno != EAGAIN && errno != EINTR) throw std::runtime_error(last_system_error());
      // A pipe whose reader has stopped must not keep the program from ending.
      pollfd room{file_.number(), POLLOUT};
      if (::poll(&room, 1, kPatience / 1ms) == 0 && is_closing_) {
        throw std::runtime_error("it takes no more bytes");
      }
    }
  }

  void write_and_sync(std::string_view bytes) const {
    write(bytes);
    // Pipes and devices have nothing to sync.
    if (::fdatasync(file_.number()) != 0 && errno != EINVAL) {
      throw std::runtime_error(last_system_error());
    }
  }

  // Nothing if the time comes, or the end, first. `done` is the entry before.
  std::optional<Entry> take(Clock::time_point until, std::optional<Entry> done) {
    std::unique_lock lock(mutex_);
    if (done && done->bytes.capacity() > spare_.capacity()) spare_.swap(done->bytes);
    changed_.wait_until(lock, until, [&] { return is_closing_ || !queue_.empty(); });
    has_ended_ = is_closing_ && queue_.empty();
    if (queue_.empty()) return std::nullopt;
    Entry entry = std::move(queue_.front());
    queue_.pop_front();
    queued_bytes_ -= entry.bytes.size();
    changed_.notify_all();
    return entry;
  }

  void write_all() {
    mcap::Writer mcap(kTopics);
    write_and_sync(mcap.flush());
    if (const auto folder = Descriptor::open_to_read(destination_of(path_).parent_path())) {
      ::fsync(folder->number());
    }
    std::optional<Entry> entry;
    for (auto sync_at = Clock::now() + kSyncEvery; !has_ended_;) {
      entry = take(sync_at, std::move(entry));
      if (entry) {
        entry->message.data = entry->bytes;
        mcap.add(entry->message);
      }
      if (Clock::now() >= sync_at) {
        write_and_sync(mcap.flush());
        sync_at = Clock::now() + kSyncEvery;
      } else if (mcap.pending() >= kChunkBytes) {
        write(mcap.flush());
      }
    }
    write_and_sync(mcap.finish());
  }

  void work() {
    try {
      write_all();
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex_);
      failure_ = {"cannot_write", fmt::format("cannot write {}: {}. The recording ends there",
                                              path_.string(), error.what())};
      queue_.clear();
      changed_.notify_all();
    }
  }

  const fs::path path_;
  Descriptor file_;
  const RecorderOptions options_;

  // The caller's own.
  std::array<std::uint32_t, kTopics.size()> sequences_{};  // Their gaps tell what was left out.
  std::size_t dropped_frames_ = 0;
  bool is_behind_ = false;  // Patience has run out, and the queue has not emptied since.
  bool told_slow_ = false;
  bool told_failure_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Entry> queue_;
  std::size_t queued_bytes_ = 0;
  std::string spare_;  // A frame's memory, to be used again.
  std::optional<Problem> failure_;
  std::atomic<bool> is_closing_ = false;

  bool has_ended_ = false;  // The writer's own.
  std::thread writer_{&State::work, this};
};

Result<Recorder> Recorder::create(const fs::path& path, const Profile& profile,
                                  RecorderOptions options) {
  std::error_code ignored;
  if (is_regular_file(path, ignored) && !fs::is_empty(path, ignored)) {
    const Result<Problem> moved =
        move_aside(is_symlink(path, ignored) ? destination_of(path) : path);
    if (!moved) return fail(moved.error());
    options.on_note(*moved);
  }
  Descriptor file(
      ::open(path.c_str(), O_WRONLY | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0666));
  if (!file.is_open()) {
    const std::string cause = errno == ENXIO ? "nothing reads from it" : last_system_error();
    return fail("cannot_write", "cannot write {}: {}", path.string(), cause);
  }
  const RecordedOptions kept{options.stills, options.live};
  Recorder recorder(std::make_unique<State>(path, std::move(file), std::move(options)));
  recorder.add(RecordedProfile{to_json(profile)});
  recorder.add(kept);
  return recorder;
}

Recorder::Recorder(std::unique_ptr<State> state) : state_(std::move(state)) {}
Recorder::Recorder(Recorder&&) noexcept = default;

Recorder::~Recorder() {
  if (state_) std::ignore = state_->close();
}

void Recorder::add(const Recorded& message) { state_->add(message); }
Result<> Recorder::close() { return state_->close(); }

}  // namespace ocellus
