#include "ocellus/vision/localiser.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus {
namespace {

constexpr double kLeastSupport = 0.45;
constexpr std::size_t kLeastMarks = 10;

// How long a pose is believed with nothing to confirm it, in seconds.
constexpr double kLongestOnWheels = 2;
constexpr double kLongestBlind = 0.5;

constexpr double squared(double value) { return value * value; }

double position_error(const Mat3& covariance) { return std::sqrt(covariance.x.x + covariance.y.y); }

Vec3 change_between(const Pose& from, const Pose& to) {
  const Vec2 moved = to.position - from.position;
  return {moved.x, moved.y, wrapped(to.heading - from.heading)};
}

bool is_finite(const Pose& pose) {
  return std::isfinite(pose.position.x + pose.position.y + pose.heading);
}

}  // namespace

Localiser::Localiser(const Field& field, double error_px)
    : error_px_(error_px),
      lines_(*field.lines),
      reach_(norm(lines_.corner())),
      fitter_(lines_),
      search_(lines_, floor_corner(field, lines_)) {
  std::ranges::copy_if(field.landmarks, std::back_inserter(landmarks_),
                       [](const Landmark& landmark) { return landmark.from != landmark.to; });
  candidates_.reserve(32);
  result_.candidates.reserve(32);
}

void Localiser::reset() {
  track_.reset();
  last_time_.reset();
  last_motion_ = {};
  gyro_offset_.reset();
}

void Localiser::place(const Pose& pose) {
  reset();
  placed_at_ = pose;
}

void Localiser::predict(const Observation& seen) {
  constexpr double kShortestFrame = 0.01;
  constexpr double kWheelSlip = 0.25;
  constexpr double kSpeedChange = 1;  // Metres a second by which a robot may surprise.
  constexpr double kSpinChange = 4;
  Motion motion = seen.motion;
  if (motion.odometry && !is_finite(*motion.odometry)) motion.odometry.reset();
  if (motion.gyro && !std::isfinite(*motion.gyro)) motion.gyro.reset();
  const Motion before = std::exchange(last_motion_, motion);
  elapsed_ = seen.time - std::exchange(last_time_, seen.time).value_or(seen.time);
  if (!(elapsed_ >= 0)) track_.reset();
  if (!track_) return;

  const double span = std::max(elapsed_, kShortestFrame);
  Vec3 change = std::min(elapsed_, kLongestBlind) * track_->velocity;
  double slip = kSpeedChange * span;
  double spin = kSpinChange * span;
  if (motion.odometry && before.odometry) {
    const Vec2 moved =
        turned(before.odometry->to_robot(motion.odometry->position), towards(track_->pose.heading));
    change = {moved.x, moved.y, wrapped(motion.odometry->heading - before.odometry->heading)};
    slip = kWheelSlip * (norm(moved) + 0.3 * slip);
    spin = kWheelSlip * (std::abs(change.z) + 0.3 * spin);
  }
  if (motion.gyro && before.gyro) {
    change.z = wrapped(*motion.gyro - *before.gyro);
    spin = 0.1 * std::abs(change.z) + 0.2 * span;
  }
  track_->pose = {track_->pose.position + Vec2{change.x, change.y},
                  wrapped(track_->pose.heading + change.z)};
  // Errors of speed last, so they add up as lengths do and not as variances do.
  const auto grown = [](double variance, double by) {
    return squared(std::sqrt(variance) + by) - variance;
  };
  const Mat3 now = track_->covariance;
  track_->covariance =
      now + diagonal({grown(now.x.x, slip), grown(now.y.y, slip), grown(now.z.z, spin)});
}

bool Localiser::track(const Observation& seen) {
  constexpr int kMostContradictions = 15;
  predict(seen);
  if (!track_ || seen.marks.size() < kLeastMarks) return false;
  const PoseFit fit = fitter_.fit(seen.marks, {track_->pose, inverse(track_->covariance)},
                                  {6 * error_px_, error_px_});
  // A wrong pose may still explain a line or two, but less than the right one did.
  if (fit.support < std::max(kLeastSupport, 0.8 * usual_support_) ||
      !is_sure(inverse(fit.information)))
    return false;

  const int landmarks = landmarks_for(fit.pose, seen.sightings);
  const bool contradicted = landmarks < 0 && landmarks_for(opposite(fit.pose), seen.sightings) > 0;
  // One wrong landmark may be a shirt. Two, or one that stays, are not.
  track_->contradictions =
      contradicted ? track_->contradictions + (landmarks < -1 ? kMostContradictions : 1) : 0;
  if (track_->contradictions >= (track_->side_known ? kMostContradictions : 1)) {
    reset();
    return false;
  }
  if (elapsed_ > 0)
    track_->velocity = track_->velocity + (0.5 / elapsed_) * change_between(track_->pose, fit.pose);
  adopt(fit, track_->side_known || landmarks > 0, seen);
  return true;
}

// How many more of the sightings agree with a pose than do not.
int Localiser::landmarks_for(const Pose& pose, std::span<const Sighting> sightings) const {
  constexpr double kSlack = 0.2;
  int balance = 0;
  for (const Sighting& sighting : sightings) {
    int vote = 0;
    for (const Landmark& landmark : landmarks_) {
      if (landmark.name != sighting.name) continue;
      const double from = angle_of(pose.to_robot(landmark.from));
      const double sweep = wrapped(angle_of(pose.to_robot(landmark.to)) - from);
      const bool there =
          std::abs(wrapped(sighting.bearing - from - sweep / 2)) < std::abs(sweep) / 2 + kSlack;
      vote = there || vote > 0 ? 1 : -1;
    }
    balance += vote;
  }
  return balance;
}

// Scores each pose that the lines allow by them, the landmarks, and what was known before.
void Localiser::rank(const Observation& seen) {
  constexpr double kPerLandmark = 0.12;
  constexpr double kForMemory = 0.1;
  std::optional<double> heading;
  if (placed_at_) heading = placed_at_->heading;
  if (last_motion_.gyro && gyro_offset_) heading = *last_motion_.gyro + *gyro_offset_;
  const auto consider = [&](const PoseFit& fit) {
    Candidate candidate{fit, fit.support, landmarks_for(fit.pose, seen.sightings)};
    candidate.score += kPerLandmark * candidate.landmarks;
    if (heading && std::abs(wrapped(fit.pose.heading - *heading)) < 0.8)
      candidate.score += kForMemory;
    if (track_) {
      const Vec3 change = change_between(track_->pose, fit.pose);
      const bool near = norm(Vec2{change.x, change.y}) < 0.2 * reach_ && std::abs(change.z) < 0.8;
      candidate.score += near ? kForMemory : 0;
    }
    candidates_.push_back(candidate);
  };
  candidates_.clear();
  const std::span<const PoseFit> rough = search_.find(seen.marks, {.error_px = error_px_});
  for (const PoseFit& found : rough) {
    if (found.support < 0.7 * rough.front().support) break;
    PoseFit fit = fitter_.fit(seen.marks, {found.pose}, {2 * error_px_, error_px_});
    if (fit.support < kLeastSupport || seen.marks.size() < kLeastMarks) continue;
    consider(fit);
    if (!lines_.symmetric()) continue;
    const Mat3 half_turn = diagonal({-1, -1, 1});
    consider({{opposite(fit.pose), half_turn * fit.information * half_turn}, fit.support});
  }
  std::ranges::sort(candidates_, std::greater{}, &Candidate::score);
}

void Localiser::search(const Observation& seen) {
  constexpr double kClearLead = 0.04;
  rank(seen);
  const auto trailing = std::ranges::find_if(candidates_, [&](const Candidate& candidate) {
    return candidate.score < candidates_.front().score - kClearLead;
  });
  candidates_.erase(trailing, candidates_.end());

  if (!candidates_.empty() && candidates_.front().landmarks >= 0 &&
      is_sure(inverse(candidates_.front().fit.information))) {
    const Pose best = candidates_.front().fit.pose;
    const auto is_best = [&](const Candidate& other) {
      return search_.alike(other.fit.pose, best);
    };
    const auto is_twin = [&](const Candidate& other) {
      return search_.alike(other.fit.pose, opposite(best));
    };
    if (std::ranges::all_of(candidates_, [&](const Candidate& other) {
          return is_best(other) || is_twin(other);
        })) {
      const bool tied = std::ranges::any_of(candidates_, is_twin);
      // With nothing to go by, the robot is taken to start in the half where x is negative.
      const Candidate& chosen = tied && best.position.x > 0
                                    ? *std::ranges::find_if(candidates_, is_twin)
                                    : candidates_.front();
      const bool only_by_guess =
          track_ && !track_->side_known && chosen.landmarks == 0 && lines_.symmetric();
      if (!track_ || !search_.alike(track_->pose, chosen.fit.pose)) track_ = Track{};
      usual_support_ = chosen.fit.support;
      adopt(chosen.fit, !tied && !only_by_guess, seen);
      return;
    }
  }

  // Lines that fit somewhere else altogether mean that the robot was carried off.
  if (track_) {
    const double longest = last_motion_.odometry ? kLongestOnWheels : kLongestBlind;
    const bool disproved =
        !candidates_.empty() && std::ranges::none_of(candidates_, [&](const Candidate& other) {
          return std::abs(wrapped(other.fit.pose.heading - track_->pose.heading)) < 0.5;
        });
    if (disproved || seen.time - track_->confirmed_at > longest) track_.reset();
  }
  if (track_ && is_sure(track_->covariance)) return report(PoseStatus::kPredicted, 0);
  result_.status = candidates_.empty() ? PoseStatus::kLost : PoseStatus::kAmbiguous;
  result_.pose.reset();
  result_.candidates.clear();
  for (const Candidate& candidate : candidates_) result_.candidates.push_back(candidate.fit.pose);
}

bool Localiser::is_sure(const Mat3& covariance) const {
  return position_error(covariance) < 0.1 * reach_ && covariance.z.z < squared(0.3);
}

void Localiser::adopt(const PoseFit& fit, bool side_known, const Observation& seen) {
  Track& track = track_ ? *track_ : track_.emplace(Track{});
  track.pose = fit.pose;
  track.covariance = inverse(fit.information);
  track.side_known = side_known;
  track.confirmed_at = seen.time;
  usual_support_ = std::lerp(usual_support_, fit.support, 0.1);
  placed_at_.reset();
  if (side_known && last_motion_.gyro) gyro_offset_ = fit.pose.heading - *last_motion_.gyro;
  report(PoseStatus::kSeen, fit.support);
}

void Localiser::report(PoseStatus status, double support) {
  if (!track_) return;
  result_.status = track_->side_known ? status : PoseStatus::kAmbiguous;
  result_.support = support;
  result_.position_error = position_error(track_->covariance);
  result_.heading_error = std::sqrt(track_->covariance.z.z);
  result_.pose = track_->pose;
  result_.candidates.clear();
  if (track_->side_known) return;
  result_.candidates.insert(result_.candidates.end(), {track_->pose, opposite(track_->pose)});
  // Where landmarks name the ends, a guess could be the wrong end. Elsewhere it names them.
  if (!landmarks_.empty()) result_.pose.reset();
}

}  // namespace ocellus
