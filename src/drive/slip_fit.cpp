#include <algorithm>

#include "ocellus/core/numbers.hpp"
#include "ocellus/core/random.hpp"
#include "ocellus/core/statistics.hpp"
#include "ocellus/drive/learn.hpp"
#include "stretch.hpp"

namespace ocellus {
namespace {

using embedded::kSlipNodes;
using Node = embedded::SlipNode<double>;

constexpr double kWindow = 0.2;
constexpr double kStride = 0.05;
constexpr double kSlowest = 0.05;  // Below this, noise decides the direction.

/// Calls `take(stretch, inputs, time)` at the start of each of many overlapping windows.
template <class Take>
void for_each_window(std::span<const DriveLog> logs, DriveInput input, const Take& take) {
  for (const DriveLog& log : logs) {
    if (log.samples_of(input).empty()) continue;
    const InputIntegral inputs(log.samples_of(input));
    for (const Stretch& stretch : stretches_of(log)) {
      const auto count = static_cast<int>((stretch.end() - stretch.start() - kWindow) / kStride);
      for (int i = 0; i < count; ++i) take(stretch, inputs, stretch.start() + i * kStride);
    }
  }
}

int nearest_node(Vec2 direction) {
  return static_cast<int>(std::lround(angle_of(direction) / (2 * kPi) * kSlipNodes) + kSlipNodes) %
         kSlipNodes;
}

/// A node is known if the robot travelled that way for a while because it was told to, or did so
/// within 30 degrees on both sides. So twelve directions cover the ring, and nothing is
/// extrapolated.
std::uint64_t known_nodes(std::span<const DriveLog> logs, DriveInput input,
                          const Response& response) {
  constexpr int kBridged = 5;
  constexpr double kLeastSeconds = 0.3;
  std::vector<Vec2> velocities;
  std::vector<double> speeds;
  for_each_window(logs, input, [&](const Stretch& stretch, const InputIntegral& inputs, double t) {
    const double cause = t - response.delay - response.motor_lag;
    const Vec2 expected = velocity_of(response.steady(inputs.mean(cause, cause + kWindow)));
    const Vec2 seen = velocity_of(stretch.velocity(t, t + kWindow));
    if (norm(seen) < kSlowest || norm(seen - expected) > 0.5 * norm(expected)) return;
    velocities.push_back(expected);
    speeds.push_back(norm(expected));
  });
  const double brisk = 0.25 * quantile(speeds, 0.9);
  std::array<double, kSlipNodes> seconds{};
  for (const Vec2 velocity : velocities) {
    if (norm(velocity) >= brisk) seconds[nearest_node(velocity)] += kStride;
  }
  // A long drive passes through many directions at its corners, and learns little of them.
  const double enough =
      std::max(kLeastSeconds, 0.004 * kStride * static_cast<double>(speeds.size()));
  const auto driven = [&](int from, int to) {
    double sum = 0;
    for (int i = from; i <= to; ++i) sum += seconds[(i + kSlipNodes) % kSlipNodes];
    return sum >= enough;
  };
  std::uint64_t known = 0;
  for (int i = 0; i < kSlipNodes; ++i) {
    if (driven(i - 1, i + 1) || (driven(i - kBridged, i) && driven(i, i + kBridged))) {
      known |= std::uint64_t{1} << i;
    }
  }
  return known;
}

/// The input that gave a motion, for each metre a second of it. This is what makes the map an
/// inverse: it is filed under the direction that was travelled.
Node node_for(const Twist& input, const Twist& seen, double spin_gain) {
  const Vec2 velocity = velocity_of(seen);
  const double square = dot(velocity, velocity);
  return {dot(velocity, velocity_of(input)) / square, cross(velocity, velocity_of(input)) / square,
          (input.spin - spin_gain * seen.spin) / std::sqrt(square)};
}

Node inverse_at(const Response& response, double direction) {
  // Bisection, since the direction travelled need not rise everywhere with the one commanded.
  double low = direction - kPi / 2;
  double high = direction + kPi / 2;
  Twist input{};
  for (int i = 0; i < 30; ++i) {
    const double middle = (low + high) / 2;
    input = twist_of(towards(middle), 0);
    (cross(towards(direction), velocity_of(response.steady(input))) < 0 ? low : high) = middle;
  }
  return node_for(input, response.steady(input), 1 / response.spin);
}

/// The nodes' angles stay as they are, since some would otherwise never win. Returns those that
/// learned anything.
std::uint64_t train_kohonen(SlipMap& map, std::vector<SteadyMotion> motions, std::uint64_t seed) {
  constexpr int kCycles = 150;
  constexpr int kCyclesPerHalving = 30;
  Random random(seed);
  std::uint64_t touched = 0;
  for (int cycle = 0; cycle < kCycles; ++cycle) {
    const double rate = std::ldexp(0.3, -(cycle / kCyclesPerHalving));
    random.shuffle(std::span(motions));
    for (const SteadyMotion& motion : motions) {
      const Node wanted = node_for(motion.input, motion.seen, map.spin_gain);
      const int winner = nearest_node(velocity_of(motion.seen));
      for (const int offset : {-1, 0, 1}) {
        const int index = (winner + offset + kSlipNodes) % kSlipNodes;
        const double pull = offset == 0 ? rate : rate / 2;
        Node& node = map.nodes[index];
        node = {std::lerp(node.along, wanted.along, pull),
                std::lerp(node.across, wanted.across, pull),
                std::lerp(node.spin, wanted.spin, pull)};
        touched |= std::uint64_t{1} << index;
      }
    }
  }
  return touched;
}

}  // namespace

std::vector<SteadyMotion> steady_motions(std::span<const DriveLog> logs, DriveInput input,
                                         const Response& response) {
  constexpr double kTolerance = 0.1;
  std::vector<SteadyMotion> motions;
  for_each_window(logs, input, [&](const Stretch& stretch, const InputIntegral& inputs, double t) {
    const double cause = t - response.delay - response.motor_lag;
    const Twist asked = inputs.mean(cause, cause + kWindow);
    const double speed = norm(velocity_of(asked));
    const double settling = std::min(1.0, 0.1 + 2 * response.motor_lag + speed / response.grip / 2);
    for (int i = -static_cast<int>(settling / kStride); i * kStride < kWindow; ++i) {
      const Twist then = inputs.mean(cause + i * kStride, cause + (i + 1) * kStride);
      if (norm(velocity_of(then - asked)) > kTolerance * speed) return;
    }
    const Twist seen = stretch.velocity(t, t + kWindow);
    // A robot that is held, or pushed, says nothing of slip.
    if (speed > 2 * kSlowest && norm(velocity_of(seen - asked)) < 0.75 * speed) {
      motions.push_back({asked, seen});
    }
  });
  return motions;
}

SlipMap fit_slip_map(std::span<const DriveLog> logs, DriveInput input, const Response& response,
                     SlipMethod method, std::uint64_t seed) {
  SlipMap map = SlipMap::identity();
  map.spin_gain = 1 / response.spin;
  if (method == SlipMethod::kKohonen) {
    map.known = train_kohonen(map, steady_motions(logs, input, response), seed);
    return map;
  }
  map.known = known_nodes(logs, input, response);
  for (int i = 0; i < kSlipNodes; ++i) {
    if (map.knows_node(i)) map.nodes[i] = inverse_at(response, SlipMap::direction_of(i));
  }
  return map;
}

SlipError slip_error(const SlipMap& map, std::span<const SteadyMotion> motions) {
  SlipError error;
  const auto count = static_cast<double>(motions.size());
  for (const auto& [input, seen] : motions) {
    const Twist given = map.corrected(seen);
    const Vec2 a = velocity_of(given);
    const Vec2 b = velocity_of(input);
    error.direction += std::abs(std::atan2(cross(a, b), dot(a, b))) / count;
    error.speed += std::abs(norm(a) / norm(b) - 1) / count;
    error.turning += std::abs(given.spin - input.spin) / norm(b) / count;
  }
  return error;
}

std::vector<DirectionRange> unknown_directions(const SlipMap& map) {
  if (map.known == 0) return {{0, 2 * kPi}};
  std::vector<DirectionRange> ranges;
  const double half = SlipMap::direction_of(1) / 2;
  for (int first = 0; first < kSlipNodes; ++first) {
    if (map.knows_node(first) || !map.knows_node((first + kSlipNodes - 1) % kSlipNodes)) continue;
    int end = first;
    while (!map.knows_node(end % kSlipNodes)) ++end;
    ranges.push_back({SlipMap::direction_of(first) - half, SlipMap::direction_of(end) - half});
  }
  return ranges;
}

}  // namespace ocellus
