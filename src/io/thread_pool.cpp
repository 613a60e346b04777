#include "ocellus/io/thread_pool.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace ocellus {

struct ThreadPool::State {
  explicit State(int count) : threads(count), arena(count) {}

  int threads;
  tbb::task_arena arena;  ///< Starts no thread before its first loop.
};

ThreadPool::ThreadPool(int threads) {
  // oneTBB prints a warning when it is asked for more threads than cores.
  const int cores = tbb::info::default_concurrency();
  state_ = std::make_unique<State>(threads > 0 ? std::min(threads, cores) : cores);
}

ThreadPool::~ThreadPool() = default;

int ThreadPool::threads() const { return state_->threads; }

void ThreadPool::for_each(int count, FunctionRef<void(int)> task) {
  if (count <= 1 || state_->threads == 1) return serial_executor().for_each(count, task);
  state_->arena.execute([&] { tbb::parallel_for(0, count, task, tbb::simple_partitioner()); });
}

}  // namespace ocellus
