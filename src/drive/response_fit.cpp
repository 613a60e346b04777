// Fits a `Response` by running it on the logged inputs. The gap between its path and the robot's
// wanders with random slip and shakes with the camera's noise. A Kalman filter on that gap leaves
// independent innovations, and least squares on those weighs every moment as it deserves.

#include <algorithm>
#include <numeric>

#include "correlation.hpp"
#include "motion.hpp"
#include "ocellus/core/least_squares.hpp"
#include "ocellus/core/numbers.hpp"
#include "ocellus/core/statistics.hpp"
#include "stretch.hpp"

namespace ocellus {
namespace {

constexpr double kStep = 1.0 / 59;  // The longest.
constexpr double kRunUp = 0.4;      // Before a piece's first pose, for the motors to settle.
constexpr double kPieceSeconds = 4;
constexpr int kMostPieces = 40;  // More would cost time, and add only false precision.

/// One step of the filter on the gap.
struct Gain {
  double gain = 1;
  double weight = 0;  // One over the innovation's sigma.
};

class GapFilter {
 public:
  Gain next(double wander, double noise) {
    variance_ += wander;
    const Gain step{variance_ / (variance_ + noise), 1 / std::sqrt(variance_ + noise)};
    variance_ = step.gain * noise;
    return step;
  }

 private:
  double variance_ = 1e6;
};

struct Sample {
  double time = 0;
  Pose pose;
  Gain travel;
  Gain turn;
};

/// A few seconds of a drive. Times count from the start of its run-up.
struct Piece {
  struct Leg {
    double end = 0;
    Twist input{};
  };

  std::vector<Leg> legs;       // By the input's time, from the longest delay before the start.
  std::vector<Vec2> headings;  // One each `kStep`.
  std::vector<Sample> samples;
  Vec2 first_velocity;

  [[nodiscard]] Vec2 heading_at(double time) const {
    const double place =
        std::clamp(time / kStep, 0.0, static_cast<double>(headings.size()) - 1.001);
    const auto below = static_cast<std::size_t>(place);
    return headings[below] +
           (place - static_cast<double>(below)) * (headings[below + 1] - headings[below]);
  }
};

/// The sigmas of a camera's noise, from how far each pose lies off the line between its neighbours.
struct Noise {
  double position = 0;
  double heading = 0;
};

Noise noise_of(const Stretch& stretch) {
  std::vector<double> across;
  std::vector<double> turns;
  for (std::size_t i = 2; i < stretch.poses.size(); ++i) {
    const PoseSample& a = stretch.poses[i - 2];
    const PoseSample& b = stretch.poses[i - 1];
    const PoseSample& c = stretch.poses[i];
    const Pose middle = between(a.pose, c.pose, (b.time - a.time) / (c.time - a.time));
    const Vec2 way = towards(angle_of(c.pose.position - a.pose.position));
    across.push_back(std::abs(cross(way, b.pose.position - middle.position)));
    turns.push_back(std::abs(b.pose.heading - middle.heading));
  }
  constexpr double kSigmasPerMedian = 1.21;
  return {std::max(0.0005, kSigmasPerMedian * median(across)),
          std::max(0.002, kSigmasPerMedian * median(turns))};
}

Piece piece_of(const Stretch& stretch, std::span<const PoseSample> poses,
               const InputIntegral& inputs, Noise noise) {
  // Only the ratios of these to the noise matter, and those only roughly.
  constexpr double kSlip = 0.015;  // Sigma after a second, as a share of the speed.
  constexpr double kJitter = 0.005;

  const double start = poses.front().time - kRunUp;
  const double end = poses.back().time + 2 * kStep;
  Piece piece;
  for (double time = start - Response::kLongestDelay - 2 * kStep; time < end;) {
    const double next = std::min(time + kStep, inputs.change_after(time + kShortestStep));
    piece.legs.push_back({next - start, inputs.mean(time, next)});
    time = next;
  }
  for (int i = 0; start + i * kStep < end; ++i) {
    piece.headings.push_back(towards(stretch.at(start + i * kStep).heading));
  }
  piece.first_velocity =
      (stretch.at(start + 0.05).position - stretch.at(start - 0.05).position) / 0.1;
  GapFilter travel;
  GapFilter turn;
  double before = poses.front().time;
  for (const auto& [time, pose] : poses) {
    const Twist seen = stretch.velocity(time - 0.1, time + 0.1);
    const double speed = norm(velocity_of(seen));
    const double interval = time - std::exchange(before, time);
    piece.samples.push_back(
        {time - start, pose,
         travel.next(interval * squared(kSlip) * (squared(speed) + squared(0.1)),
                     squared(noise.position) + squared(kJitter * speed)),
         turn.next(interval * squared(kSlip) * (squared(seen.spin) + squared(speed) + squared(0.5)),
                   squared(noise.heading) + squared(kJitter * seen.spin))});
  }
  return piece;
}

std::vector<Piece> pieces_of(std::span<const DriveLog> logs, DriveInput input) {
  std::vector<Piece> pieces;
  for (const DriveLog& log : logs) {
    if (log.samples_of(input).empty()) continue;
    const InputIntegral inputs(log.samples_of(input));
    for (const Stretch& stretch : stretches_of(log)) {
      const Noise noise = noise_of(stretch);
      const std::size_t count = stretch.poses.size();
      const auto parts =
          static_cast<std::size_t>(1 + (stretch.end() - stretch.start()) / kPieceSeconds);
      for (std::size_t part = 0; part < parts; ++part) {
        const std::size_t first = part * (count - 1) / parts;
        const auto poses =
            std::span(stretch.poses).subspan(first, (part + 1) * (count - 1) / parts + 1 - first);
        const bool moves = std::ranges::any_of(poses, [&](const PoseSample& sample) {
          return norm(sample.pose.position - poses.front().pose.position) > 0.02 ||
                 std::abs(sample.pose.heading - poses.front().pose.heading) > 0.2;
        });
        if (moves) pieces.push_back(piece_of(stretch, poses, inputs, noise));
      }
    }
  }
  if (pieces.size() <= kMostPieces) return pieces;
  std::vector<Piece> few;
  few.reserve(kMostPieces);
  for (std::size_t i = 0; i < kMostPieces; ++i) {
    few.push_back(std::move(pieces[i * pieces.size() / kMostPieces]));
  }
  return few;
}

/// Appends x, y and heading for each sample, in sigmas.
void add_innovations(const Response& response, const Piece& piece, std::vector<double>& out) {
  auto leg = std::ranges::upper_bound(piece.legs, -response.delay, {}, &Piece::Leg::end);
  double time = 0;
  Motion motion(response, kStep);
  Motion::State state{leg->input, piece.first_velocity, response.steady(leg->input).spin};
  Twist path{};
  Twist move{};
  Pose gap = piece.samples.front().pose;
  for (const Sample& seen : piece.samples) {
    for (; time < seen.time && leg != piece.legs.end(); ++leg) {
      const double seconds = std::max(1e-7, leg->end + response.delay - time);
      if (std::abs(seconds - motion.seconds()) > 1e-10) motion = Motion(response, seconds);
      move = motion.step(state, leg->input, piece.heading_at(time + motion.heading_time()));
      path = path + move;
      time += seconds;
    }
    const Twist then = path - ((time - seen.time) / motion.seconds()) * move;
    const Vec2 miss = seen.pose.position - velocity_of(then) - gap.position;
    const double turn = seen.pose.heading - then.spin - gap.heading;
    gap = {gap.position + seen.travel.gain * miss, gap.heading + seen.turn.gain * turn};
    out.insert(out.end(),
               {seen.travel.weight * miss.x, seen.travel.weight * miss.y, seen.turn.weight * turn});
  }
}

/// One number of a response, and what is expected of it before any data.
struct Unknown {
  double* value = nullptr;
  double expected = 0;
  double sigma = 0;
  double least = 0;
  double most = 0;
};

/// The delay comes first.
std::vector<Unknown> unknowns_of(Response& r, int orders) {
  std::vector<Unknown> all{{&r.delay, 0.1, 1, 0, Response::kLongestDelay},
                           {&r.motor_lag, 0.03, 0.1, 0.001, 1},
                           {&r.turn_lag, 0.03, 0.1, 0.001, 1},
                           {&r.spin, 1, 0.2, 0.1, 4}};
  if (r.grip < Response::kFullGrip) all.push_back({&r.grip, 3, 30, 0.2, 100});
  all.push_back({r.speed.terms.data(), 1, 0.5, 0.1, 4});
  all.push_back({r.drift.terms.data(), 0, 0.3, -1.5, 1.5});
  all.push_back({r.veer.terms.data(), 0, 0.5, -5, 5});
  for (int term = 1; term <= 2 * orders; ++term) {
    const int order = (term + 1) / 2;
    all.push_back({&r.speed.terms[term], 0, 0.06 / order, -0.4, 0.4});
    all.push_back({&r.drift.terms[term], 0, 0.1 / order, -0.5, 0.5});
    all.push_back({&r.veer.terms[term], 0, 0.2 / order, -2, 2});
  }
  return all;
}

class Fitter {
 public:
  explicit Fitter(std::vector<Piece> pieces) : pieces_(std::move(pieces)) {}

  /// Takes the noise's scale from how well `response` fits. A robot that the model describes badly
  /// makes errors that last, and so each counts for less.
  void rescale(const Response& response) {
    std::vector<double> all;
    for (const Piece& piece : pieces_) add_innovations(response, piece, all);
    std::array<std::vector<double>, 2> sizes;
    for (std::size_t i = 0; i < all.size(); ++i) sizes[i % 3 / 2].push_back(std::abs(all[i]));
    for (int i = 0; i < 3; ++i) scales_[i] = 1 / std::max(0.05, quantile(sizes[i / 2], 0.68));
  }

  double cost(Response response, int orders, NormalEquations* equations = nullptr) const {
    const std::vector<Unknown> unknowns = unknowns_of(response, orders);
    double sum = 0;
    for (const Piece& piece : pieces_) {
      visit(response, equations != nullptr ? unknowns : std::vector<Unknown>{}, piece,
            [&](double residual, std::span<const double> slopes) {
              sum += kLoss.cost(residual);
              if (equations != nullptr) equations->add(residual, kLoss.weight(residual), slopes);
            });
    }
    for (std::size_t i = 0; i < unknowns.size(); ++i) {
      const double residual = (*unknowns[i].value - unknowns[i].expected) / unknowns[i].sigma;
      sum += residual * residual;
      std::vector<double> slopes(unknowns.size());
      slopes[i] = 1 / unknowns[i].sigma;
      if (equations != nullptr) equations->add(residual, 1, slopes);
    }
    return sum;
  }

  double refine(Response& response, int orders, int most_steps) const {
    return minimise(
        response, {.shared = static_cast<int>(unknowns_of(response, orders).size())},
        [&](const Response& r, NormalEquations* equations) { return cost(r, orders, equations); },
        [&](Response r, const Step& step) {
          auto change = step.shared.begin();
          for (const Unknown& unknown : unknowns_of(r, orders)) {
            *unknown.value = std::clamp(*unknown.value + *change++, unknown.least, unknown.most);
          }
          return r;
        },
        {.most_steps = most_steps, .tolerance = 1e-4});
  }

  /// The greater of the textbook's figure and that from how the pieces disagree, which stays true
  /// when errors are not independent.
  [[nodiscard]] double delay_sigma(Response response, int orders) const {
    const std::vector<Unknown> unknowns = unknowns_of(response, orders);
    NormalEquations equations({.shared = static_cast<int>(unknowns.size())});
    cost(response, orders, &equations);
    const auto covariance = equations.shared_covariance();
    if (!covariance) return Response::kLongestDelay;
    double variance = 0;
    for (const Piece& piece : pieces_) {
      double pull = 0;
      visit(response, unknowns, piece, [&](double residual, std::span<const double> slopes) {
        pull += kLoss.weight(residual) * residual *
                std::inner_product(slopes.begin(), slopes.end(), covariance->begin(), 0.0);
      });
      variance += pull * pull;
    }
    return std::sqrt(std::max(variance, covariance->front()));
  }

 private:
  static constexpr RobustLoss kLoss{4};

  /// Calls `take(residual, slopes)`. The unknowns point into `response`.
  template <class Take>
  void visit(Response& response, const std::vector<Unknown>& unknowns, const Piece& piece,
             const Take& take) const {
    constexpr double kNudge = 1e-5;
    std::vector<double> values;
    add_innovations(response, piece, values);
    const std::size_t count = values.size();
    for (const Unknown& unknown : unknowns) {
      const double before = std::exchange(*unknown.value, *unknown.value + kNudge);
      add_innovations(response, piece, values);
      *unknown.value = before;
    }
    std::vector<double> slopes(unknowns.size());
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = 0; j < slopes.size(); ++j) {
        slopes[j] = scales_[i % 3] * (values[(j + 1) * count + i] - values[i]) / kNudge;
      }
      take(scales_[i % 3] * values[i], slopes);
    }
  }

  std::vector<Piece> pieces_;
  std::array<double, 3> scales_{1, 1, 1};
};

/// The cost has no slope in a grip that is never reached, so it has to be searched for.
void find_grip(const Fitter& fitter, Response& response, int orders) {
  constexpr double kWorthIt = 25;
  const Response free = response;
  double least = fitter.cost(free, orders) - kWorthIt;
  for (double grip = 0.7; grip < 20; grip *= 1.25) {  // NOLINT(bugprone-float-loop-counter)
    // What looked like lag or delay may have been the grip.
    for (const double share : {1.0, 0.7, 0.4}) {
      Response tried = free;
      tried.grip = grip;
      tried.motor_lag *= share;
      if (const double cost = fitter.cost(tried, orders); cost < least) {
        least = cost;
        response = tried;
      }
    }
  }
}

}  // namespace

Twist Response::steady(const Twist& command) const {
  const Vec2 asked = velocity_of(command);
  const double size = norm(asked);
  if (size < 1e-9) return {0, 0, spin * command.spin};
  const Vec2 direction = (1 / size) * asked;
  const double share = std::max(0.05, speed.at(direction));
  // A turn by the drift, through a series for the tangent of its half: this is the fit's inner
  // loop.
  const double half = drift.at(direction) / 2;
  const double tangent = half * (1 + half * half * (1.0 / 3 + half * half * (2.0 / 15)));
  const Vec2 turn = (share / (1 + tangent * tangent)) * Vec2{1 - tangent * tangent, 2 * tangent};
  return twist_of(turned(asked, turn), spin * command.spin + veer.at(direction) * share * size);
}

Result<ResponseFit> fit_response(std::span<const DriveLog> logs, DriveInput input) {
  Result<Correlation> correlation = correlate(logs, input);
  if (!correlation) return fail(correlation.error());
  Fitter fitter(pieces_of(logs, input));
  const double total = std::clamp(correlation->peak, 0.01, Response::kLongestDelay);
  Response response{.delay = 0.7 * total, .motor_lag = 0.3 * total, .turn_lag = 0.3 * total};
  fitter.rescale(response);
  fitter.refine(response, 0, 4);

  int orders = Harmonics::kOrders - 1;
  fitter.rescale(response);
  fitter.refine(response, orders, 2);
  fitter.rescale(response);
  find_grip(fitter, response, orders);
  fitter.refine(response, orders, 5);
  fitter.rescale(response);
  const double plain = fitter.refine(response, orders, 5);

  // Four wheels can give a fourth harmonic. Where there is none, fitting it would only add noise.
  constexpr double kWorthIt = 25;
  if (Response finer = response; fitter.refine(finer, orders + 1, 3) < plain - kWorthIt) {
    response = finer;
    ++orders;
  }
  return ResponseFit{response, fitter.delay_sigma(response, orders), correlation->peak,
                     std::move(correlation->curve)};
}

}  // namespace ocellus
