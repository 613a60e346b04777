#pragma once

#include "ocellus/core/launcher.hpp"

namespace ocellus {

/// A `Launcher` that does the work beside its caller.
inline std::future<void> on_own_thread(std::function<void()> work) {
  return std::async(std::launch::async, std::move(work));
}

}  // namespace ocellus
