#pragma once

#include <functional>
#include <future>
#include <map>

#include "ocellus/formats/recorded.hpp"

namespace ocellus {

/// Makes a live run repeatable. Work that it launches runs on other threads, but is seen to end
/// only between frames, and a replay can have it end between the same two. It serves one thread at
/// a time, and `VisionOptions::live` must be set. It waits for all of its work when it is
/// destroyed.
class WorkGate {
 public:
  WorkGate();
  WorkGate(const WorkGate&) = delete;
  WorkGate& operator=(const WorkGate&) = delete;
  ~WorkGate();

  /// A `Launcher`, for the gate that this thread made last.
  static std::future<void> launch(std::function<void()> work);

  /// Lets through whatever has ended, without waiting.
  [[nodiscard]] WorkNews pass();

  /// Waits for the work that ended then, and lets that through. Once the replay has launched other
  /// work than the run did, as with another profile, it waits for all.
  WorkNews pass_as(const WorkNews& then);

 private:
  struct Job {
    std::future<void> work;
    std::promise<void> seen;
  };

  WorkNews pass_if(const std::function<bool(int number, const Job& job)>& is_due);

  std::map<int, Job> jobs_;
  int launched_ = 0;
  bool has_parted_ = false;
  WorkGate* outer_;
};

}  // namespace ocellus
