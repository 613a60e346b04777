#pragma once

#include <memory>

#include "ocellus/core/executor.hpp"

namespace ocellus {

/// Runs parallel loops on worker threads and on the caller's own.
class ThreadPool final : public Executor {
 public:
  /// Uses at most `threads` threads, and never more than there are cores; 0 means all cores.
  explicit ThreadPool(int threads);
  ~ThreadPool() override;

  [[nodiscard]] int threads() const override;
  void for_each(int count, FunctionRef<void(int)> task) override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
