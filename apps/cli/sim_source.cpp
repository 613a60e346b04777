#include "sim_source.hpp"

#include <algorithm>
#include <condition_variable>
#include <future>
#include <mutex>
#include <utility>

#include "ocellus/formats/text.hpp"
#include "ocellus/io/thread_pool.hpp"
#include "ocellus/sim/scenario.hpp"

namespace ocellus::cli {
namespace {

/// A trial runs to its end in one call, so it gets a thread, which waits for each frame to be
/// taken.
class Shoot {
 public:
  Shoot(const sim::Scenario& scenario, std::uint64_t seed, double seconds, int threads)
      : name_(fmt::format("{}{}", kSimSource, scenario.name)), seconds_(seconds), pool_(threads) {
    const auto on_frame = [this](const ImageView& image, double time) { offer(image, time); };
    trial_ = std::async(std::launch::async, [=, this] {
      play(scenario, {.seed = seed, .executor = &pool_, .on_frame = on_frame});
    });
  }
  Shoot(const Shoot&) = delete;
  Shoot& operator=(const Shoot&) = delete;
  ~Shoot() { end(); }

  std::optional<Frame> next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return waiting_ || ended_; });
    std::optional<Frame> frame = std::exchange(waiting_, std::nullopt);
    lock.unlock();
    changed_.notify_all();
    // Whatever the trial threw is thrown here.
    if (!frame && trial_.valid()) trial_.get();
    return frame;
  }

 private:
  /// Unwinds a trial whose other frames are not wanted.
  struct Enough {};

  void play(const sim::Scenario& scenario, const sim::TrialOptions& options) {
    try {
      scenario.run(options);
    } catch (const Enough&) {
      return end();
    } catch (...) {
      end();
      throw;
    }
    end();
  }

  void offer(const ImageView& image, double time) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waiting_ || ended_; });
    if (ended_ || (frames_ > 0 && time > seconds_)) throw Enough{};
    waiting_ = Frame{ImageBuffer::copy_of(image), name_, frames_++, time};
    changed_.notify_all();
  }

  void end() {
    const std::scoped_lock lock(mutex_);
    ended_ = true;
    changed_.notify_all();
  }

  std::string name_;
  double seconds_;
  ThreadPool pool_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Frame> waiting_;
  std::int64_t frames_ = 0;
  bool ended_ = false;
  std::future<void> trial_;  // Last, so that it is waited for first.
};

}  // namespace

Result<FrameSource> open_sim(std::string_view source, std::uint64_t seed, double seconds,
                             int threads) {
  const std::string name = ascii_lower(std::string(source.substr(kSimSource.size())));
  const std::span<const sim::Scenario> all = sim::scenarios();
  const auto scenario = std::ranges::find(all, name, &sim::Scenario::name);
  if (scenario == all.end()) {
    return fail("usage", "there is no scenario '{}'; see 'ocellus sim list'", name);
  }
  return FrameSource::of([shoot = std::make_shared<Shoot>(*scenario, seed, seconds, threads)] {
    return shoot->next();
  });
}

}  // namespace ocellus::cli
