#pragma once

#include <algorithm>
#include <deque>
#include <utility>

#include "chance.hpp"

namespace ocellus::sim {

/// Delivers messages late and in order, and loses some.
template <class Message>
class Channel {
 public:
  Channel(double delay, double jitter, double loss, Chance chance)
      : delay_(delay), jitter_(jitter), loss_(loss), chance_(chance) {}

  void send(Message message, double now) {
    double due = now + std::max(0.0, delay_ + chance_.within(jitter_));
    if (!on_the_way_.empty()) due = std::max(due, on_the_way_.back().first);
    if (!chance_.happens(loss_)) on_the_way_.emplace_back(due, std::move(message));
  }

  /// Calls `take(message, arrival)` for each that has arrived.
  template <class Take>
  void receive(double now, const Take& take) {
    for (; !on_the_way_.empty() && on_the_way_.front().first <= now; on_the_way_.pop_front()) {
      take(std::move(on_the_way_.front().second), on_the_way_.front().first);
    }
  }

 private:
  double delay_;
  double jitter_;
  double loss_;
  Chance chance_;
  std::deque<std::pair<double, Message>> on_the_way_;
};

}  // namespace ocellus::sim
