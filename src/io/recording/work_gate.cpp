#include "ocellus/io/work_gate.hpp"

#include <algorithm>

#include "ocellus/io/own_thread.hpp"

namespace ocellus {
namespace {

// A `Launcher` is a plain function.
thread_local WorkGate* current = nullptr;

}  // namespace

WorkGate::WorkGate() : outer_(std::exchange(current, this)) {}
WorkGate::~WorkGate() { current = outer_; }

std::future<void> WorkGate::launch(std::function<void()> work) {
  if (current == nullptr) return on_own_thread(std::move(work));
  Job& job = current->jobs_[current->launched_++];
  job.work = on_own_thread(std::move(work));
  return job.seen.get_future();
}

WorkNews WorkGate::pass_if(const std::function<bool(int, const Job&)>& is_due) {
  WorkNews news{launched_};
  for (auto& [number, job] : jobs_) {
    if (!is_due(number, job)) continue;
    job.work.get();
    job.seen.set_value();
    news.ended.push_back(number);
  }
  for (const int number : news.ended) jobs_.erase(number);
  return news;
}

WorkNews WorkGate::pass() {
  return pass_if([](int, const Job& job) {
    return job.work.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
}

WorkNews WorkGate::pass_as(const WorkNews& then) {
  has_parted_ = has_parted_ || then.launched != launched_;
  return pass_if([&](int number, const Job&) {
    return has_parted_ || std::ranges::count(then.ended, number) > 0;
  });
}

}  // namespace ocellus
