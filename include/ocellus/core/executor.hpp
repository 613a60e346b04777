#pragma once

#include "ocellus/core/function_ref.hpp"

namespace ocellus {

/// Runs parallel loops for the portable modules, which start no threads of their own.
class Executor {
 public:
  virtual ~Executor() = default;

  /// How many tasks can run at once.
  [[nodiscard]] virtual int threads() const = 0;

  /// Calls `task(0)` to `task(count - 1)` in any order, and returns when all have finished.
  virtual void for_each(int count, FunctionRef<void(int)> task) = 0;
};

/// Runs every task on the calling thread.
[[nodiscard]] Executor& serial_executor();

}  // namespace ocellus
