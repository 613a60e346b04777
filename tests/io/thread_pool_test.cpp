#include "ocellus/io/thread_pool.hpp"

#include <gmock/gmock.h>

#include <array>
#include <atomic>
#include <thread>
#include <vector>

namespace ocellus {
namespace {

TEST(ThreadPool, RunsEveryTaskOnce) {
  for (const int threads : {0, 1, 2, 1000}) {
    ThreadPool pool(threads);
    for (const int count : {0, 1, 2, 257}) {
      std::vector<int> calls(count);
      pool.for_each(count, [&](int i) { ++calls[i]; });
      EXPECT_THAT(calls, testing::Each(1)) << threads << " threads";
    }
  }
}

TEST(ThreadPool, UsesNoMoreThreadsThanAskedForOrThanThereAreCores) {
  EXPECT_EQ(ThreadPool(1).threads(), 1);
  EXPECT_GE(ThreadPool(0).threads(), 1);
  EXPECT_EQ(ThreadPool(100'000).threads(), ThreadPool(0).threads());
}

TEST(ThreadPool, RunsTwoTasksAtOnce) {
  ThreadPool pool(2);
  if (pool.threads() < 2) GTEST_SKIP() << "there is only one core";
  std::atomic<int> started = 0;
  std::array<std::thread::id, 2> ids;
  pool.for_each(2, [&](int i) {
    ids[i] = std::this_thread::get_id();
    for (++started; started < 2;) std::this_thread::yield();
  });
  EXPECT_NE(ids[0], ids[1]);
}

TEST(ThreadPool, AllowsLoopsWithinLoops) {
  ThreadPool pool(0);
  std::atomic<int> sum = 0;
  pool.for_each(10, [&](int i) { pool.for_each(10, [&](int j) { sum += 10 * i + j; }); });
  EXPECT_EQ(sum, 4950);
}

}  // namespace
}  // namespace ocellus
