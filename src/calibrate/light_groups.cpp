#include "light_groups.hpp"

#include <algorithm>
#include <limits>

#include "ocellus/core/numbers.hpp"

namespace ocellus {
namespace {

using Groups = std::vector<std::vector<int>>;

constexpr std::size_t kMostLights = 6;

// The inner product that `size_of` is the norm of.
float dot(LogColor a, LogColor b) {
  return (squared(size_of(a + b)) - squared(size_of(a - b))) / 4;
}

LogColor grey(float brightness) { return {brightness, brightness, brightness}; }

// Joins the two groups whose union adds least to the scatter, as Ward's method does.
void join_nearest(std::span<const FrameLight> readings, Groups& groups) {
  float least = std::numeric_limits<float>::max();
  std::pair<int, int> nearest;
  for (int a = 0; a < std::ssize(groups); ++a) {
    for (int b = a + 1; b < std::ssize(groups); ++b) {
      const float cost =
          squared(size_of(mean_level(readings, groups[a]) - mean_level(readings, groups[b]))) /
          (1.0F / groups[a].size() + 1.0F / groups[b].size());
      if (cost < least) {
        least = cost;
        nearest = {a, b};
      }
    }
  }
  std::ranges::copy(groups[nearest.second], std::back_inserter(groups[nearest.first]));
  groups.erase(groups.begin() + nearest.second);
}

// Whether groups are different lights, or only different views under one.
class Separation {
 public:
  Separation(std::span<const FrameLight> readings, View view, bool camera_moved)
      : readings_(readings),
        least_size_(camera_moved ? 1.25F : 1),
        sees_one_place_(view == View::kForward && camera_moved) {
    const auto count = static_cast<float>(readings.size());
    float mean = 0;
    for (const FrameLight& reading : readings) mean += reading.floor_excess / count;
    float variance = 0;
    for (const FrameLight& reading : readings) {
      variance += squared(size_of(grey(reading.floor_excess - mean))) / std::max(count - 1, 1.0F);
    }
    brightness_prior_ = squared(0.25F) + squared(0.35F) * variance;
  }

  [[nodiscard]] bool holds(const Groups& groups) const {
    for (auto a = groups.begin(); a != groups.end(); ++a) {
      for (auto b = a + 1; b != groups.end(); ++b) {
        const LogColor shift = mean_level(readings_, *a) - mean_level(readings_, *b);
        const LogColor on_floor = mean_level(readings_, *a, &FrameLight::floor) -
                                  mean_level(readings_, *b, &FrameLight::floor);
        const float least = least_size_ * doubt(std::min(a->size(), b->size()), on_floor);
        if (std::min(size_of(shift), size_of(on_floor)) < least ||
            size_of(shift) < kDeviations * spread_along(shift, groups)) {
          return false;
        }
      }
    }
    return true;
  }

 private:
  // Cutting an even spread in two leaves the halves 3.5 deviations apart.
  static constexpr float kDeviations = 4.5F;
  // A few frames can agree by chance, so the usual variance counts for this many more.
  static constexpr float kPriorFrames = 4;
  static constexpr float kCastPrior = 0.3F;

  // One odd frame is more likely a shadow than a light. So are two, from a camera that sees only
  // the floor before it, and any number that are merely somewhat darker.
  [[nodiscard]] float doubt(std::size_t frames, LogColor shift) const {
    const bool is_shade = sees_one_place_ && shift.cast() < 0.5F * std::abs(shift.brightness());
    if (frames == 1 || (is_shade && frames == 2)) return 3;
    return is_shade ? 1.5F : 1;
  }

  // The standard deviation within the groups, in the direction of a shift.
  [[nodiscard]] float spread_along(LogColor shift, const Groups& groups) const {
    const LogColor direction = 1 / size_of(shift) * shift;
    const float in_brightness = squared(size_of(grey(direction.brightness())));
    float squares = kPriorFrames * std::lerp(kCastPrior, brightness_prior_, in_brightness);
    float freedom = kPriorFrames;
    for (const std::vector<int>& group : groups) {
      const LogColor mean = mean_level(readings_, group);
      for (const int i : group) squares += squared(dot(readings_[i].level - mean, direction));
      freedom += static_cast<float>(group.size() - 1);
    }
    return std::sqrt(squares / freedom);
  }

  std::span<const FrameLight> readings_;
  float least_size_;
  bool sees_one_place_;
  float brightness_prior_ = 0;
};

}  // namespace

LogColor mean_level(std::span<const FrameLight> readings, std::span<const int> group,
                    LogColor FrameLight::* part) {
  LogColor sum;
  for (const int i : group) sum = sum + readings[i].*part;
  return 1.0F / group.size() * sum;
}

Groups group_readings(std::span<const FrameLight> readings, View view, bool camera_moved) {
  // Among more frames than this, one that is like no other is a stray.
  constexpr std::size_t kFewFrames = 6;
  const Separation separation(readings, view, camera_moved);
  Groups groups(readings.size());
  for (int i = 0; i < std::ssize(groups); ++i) groups[i] = {i};
  for (; groups.size() > 1; join_nearest(readings, groups)) {
    Groups lights = groups;
    const std::size_t strays = std::erase_if(lights, [&](const std::vector<int>& group) {
      return group.size() == 1 && readings.size() > kFewFrames;
    });
    if (lights.size() >= 2 && lights.size() <= kMostLights &&
        strays <= std::max<std::size_t>(1, readings.size() / 8) && separation.holds(lights)) {
      return lights;
    }
  }
  return groups;
}

}  // namespace ocellus
