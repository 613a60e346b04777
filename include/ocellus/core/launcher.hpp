#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <utility>

namespace ocellus {

/// Starts slow work for the portable modules, which start no threads of their own.
using Launcher = std::future<void> (*)(std::function<void()> work);

/// Leaves the work until its result is asked for, and does it on that thread.
inline std::future<void> when_needed(std::function<void()> work) {
  return std::async(std::launch::deferred, std::move(work));
}

/// Whether asking for the result would not have to wait for another thread.
inline bool has_ended(const std::future<void>& work) {
  return work.wait_for(std::chrono::seconds(0)) != std::future_status::timeout;
}

}  // namespace ocellus
