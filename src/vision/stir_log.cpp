#include "ocellus/vision/stir_log.hpp"

#include <algorithm>
#include <numeric>

namespace ocellus {
namespace {

// Snapshots from different places differ by more than this. So do the frames of a robot's fastest
// turn, but that does not go on for seconds.
constexpr float kUnrelated = 0.24F;
// A dark and cluttered view does, but it also has moments as calm as this.
constexpr float kCalm = 0.15F;

}  // namespace

void StirLog::add(float shift, float turmoil) {
  constexpr std::size_t kSomeSeconds = 90;
  const auto frames = static_cast<float>(std::clamp<std::size_t>(frames_, 1, kSomeSeconds));
  lasting_turmoil_ += (std::min(turmoil_, 2 * kUnrelated) - lasting_turmoil_) / frames;
  calm_share_ += ((turmoil_ < kCalm ? 1.0F : 0.0F) - calm_share_) / kSomeSeconds;
  turmoil_before_ = turmoil_;
  turmoil_ = turmoil;
  shifts_[frames_++ % kKept] = shift;
}

// A few frames show a turn that has just begun, and more a flicker that a dropped frame has broken.
float StirLog::usual_shift() const {
  const auto over = [&](std::size_t count) {
    std::array<float, kKept> latest{};
    for (std::size_t i = 0; i < count; ++i) latest[i] = shifts_[(frames_ + kKept - 1 - i) % kKept];
    std::ranges::sort(latest);
    return std::accumulate(latest.begin(), latest.end() - 2, 0.0F) / static_cast<float>(count - 2);
  };
  return std::max(over(kKept / 2), over(kKept));
}

bool StirLog::is_continuous() const {
  return frames_ >= kKept / 2 && (lasting_turmoil_ < kUnrelated || calm_share_ > 0.12F);
}

bool StirLog::is_upheaval() const {
  return turmoil_ > std::clamp(2.5F * turmoil_before_, 0.15F, 0.35F);
}

}  // namespace ocellus
