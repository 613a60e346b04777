#include "ocellus/vision/localiser.hpp"

#include <algorithm>
#include <cmath>

#include "ocellus/core/numbers.hpp"

namespace ocellus {
namespace {

constexpr double kLeastSupport = 0.45;
constexpr std::size_t kLeastMarks = 10;

// The share a frame by which the usual support follows a worse one.
constexpr double kForgetting = 0.004;

// How long a pose is believed with nothing to confirm it, in seconds.
constexpr double kLongestOnWheels = 2;
constexpr double kLongestBlind = 0.5;

double position_error(const Mat3& covariance) { return std::sqrt(covariance.x.x + covariance.y.y); }

Vec3 change_between(const Pose& from, const Pose& to) {
  const Vec2 moved = to.position - from.position;
  return {moved.x, moved.y, wrapped(to.heading - from.heading)};
}

}  // namespace

Motion Motion::finite() const {
  const bool rolled =
      odometry && std::isfinite(odometry->position.x + odometry->position.y + odometry->heading);
  return {rolled ? odometry : std::nullopt, gyro && std::isfinite(*gyro) ? gyro : std::nullopt};
}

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
  forget_side();
  last_time_.reset();
  last_motion_ = {};
  usual_support_ = 0;
}

void Localiser::forget_side() {
  track_.reset();
  gyro_offset_.reset();
  witness_ = {};
  side_firm_ = false;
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
  const Motion motion = seen.motion.finite();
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
  constexpr double kMostDoubt = 0.25;
  predict(seen);
  if (!track_ || seen.marks.size() < kLeastMarks) return false;
  const PoseFit fit = fitter_.fit(seen.marks, {track_->pose, inverse(track_->covariance)},
                                  {6 * error_px_, error_px_});
  track_->refuted = fit.support < least_support() ? track_->refuted + 1 : 0;
  // A wrong pose may still explain a line or two, but less than the right one usually does.
  track_->doubt = std::max(0.0, track_->doubt + 0.93 * usual_support_ - fit.support);
  if (fit.support < least_support() || track_->doubt > kMostDoubt ||
      !is_sure(inverse(fit.information))) {
    return false;
  }

  const int landmarks = landmarks_for(fit.pose, seen.sightings);
  if (is_overruled(*track_,
                   landmarks < 0 ? landmarks_for(opposite(fit.pose), seen.sightings) : 0)) {
    forget_side();
    return false;
  }
  // Far lines say little of a place along a near one, and a goal's bearing says more.
  if (landmarks < 0) track_->doubt += 0.15;
  if (elapsed_ > 0) {
    track_->velocity = track_->velocity + (0.5 / elapsed_) * change_between(track_->pose, fit.pose);
  }
  adopt(fit, track_->side_known || landmarks > 0, seen);
  return true;
}

double Localiser::least_support() const { return std::max(kLeastSupport, 0.7 * usual_support_); }

// One landmark at the wrong end may be a shirt. It counts only against a side that itself rests on
// one landmark, and only if it stays.
bool Localiser::is_overruled(Track& track, int against) const {
  constexpr int kMostContradictions = 15;
  track.contradictions = against > 0 ? track.contradictions + 1 : 0;
  if (against > 1 || (against > 0 && !track.side_known)) return true;
  return !side_firm_ && track.contradictions >= kMostContradictions;
}

// How many more of the sightings agree with a pose than do not.
int Localiser::landmarks_for(const Pose& pose, std::span<const Sighting> sightings) const {
  constexpr double kSlack = 0.08;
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

// How strongly a pose is favoured over its opposite. What is remembered outweighs one landmark.
int Localiser::case_for(const Pose& pose, std::span<const Sighting> sightings) const {
  constexpr int kForMemory = 3;
  std::optional<double> heading;
  if (track_ && track_->side_known && is_near_track(pose) != is_near_track(opposite(pose))) {
    heading = track_->pose.heading;
  }
  if (placed_at_) heading = placed_at_->heading;
  if (last_motion_.gyro && gyro_offset_) heading = *last_motion_.gyro + *gyro_offset_;
  const double agreement = heading ? std::cos(pose.heading - *heading) : 0;
  const int remembered = std::abs(agreement) < 0.5 ? 0 : (agreement > 0 ? kForMemory : -kForMemory);
  return remembered + landmarks_for(pose, sightings) - landmarks_for(opposite(pose), sightings);
}

bool Localiser::is_near_track(const Pose& pose) const {
  if (!track_) return false;
  const Vec3 change = change_between(track_->pose, pose);
  return norm(Vec2{change.x, change.y}) < 0.2 * reach_ && std::abs(change.z) < 0.8;
}

// Scores each pose that the lines allow by them, the landmarks, and what was known before.
void Localiser::rank(const Observation& seen) {
  constexpr double kPerLandmark = 0.08;
  constexpr double kForGyro = 0.15;
  constexpr double kForNearness = 0.05;
  const auto consider = [&](const PoseFit& fit) {
    double score = fit.support + kPerLandmark * landmarks_for(fit.pose, seen.sightings);
    if (last_motion_.gyro && gyro_offset_) {
      score += kForGyro * std::cos(fit.pose.heading - *last_motion_.gyro - *gyro_offset_);
    }
    if (is_near_track(fit.pose) || is_near_track(opposite(fit.pose))) score += kForNearness;
    candidates_.push_back({fit, score});
  };
  candidates_.clear();
  const std::span<const PoseFit> rough = search_.find(seen.marks, {.error_px = error_px_});
  for (const PoseFit& found : rough) {
    if (found.support < 0.7 * rough.front().support) break;
    const PoseFit fit = fitter_.fit(seen.marks, {found.pose}, {2 * error_px_, error_px_});
    if (fit.support < least_support() || seen.marks.size() < kLeastMarks) continue;
    const int side = lines_.symmetric() ? case_for(fit.pose, seen.sightings) : 1;
    const Mat3 half_turn = diagonal({-1, -1, 1});
    if (side >= 0) consider(fit);
    if (side <= 0) {
      consider({{opposite(fit.pose), half_turn * fit.information * half_turn}, fit.support});
    }
  }
  std::ranges::sort(candidates_, std::greater{}, &Candidate::score);
}

// The best candidate, if it has no rival but its opposite and the lines fix it well.
const Localiser::Candidate* Localiser::choose() const {
  if (candidates_.empty() || !is_sure(inverse(candidates_.front().fit.information))) return nullptr;
  const Candidate* chosen = &candidates_.front();
  const Pose best = chosen->fit.pose;
  for (const Candidate& other : candidates_) {
    if (search_.alike(other.fit.pose, best)) continue;
    if (!search_.alike(other.fit.pose, opposite(best))) return nullptr;
    // With nothing to go by, the robot is taken to start in the half where x is negative.
    if (track_ ? is_near_track(other.fit.pose) : best.position.x > 0) chosen = &other;
  }
  return chosen;
}

void Localiser::search(const Observation& seen) {
  constexpr double kClearLead = 0.04;
  constexpr int kMostRefuted = 3;
  rank(seen);
  const auto trailing = std::ranges::find_if(candidates_, [&](const Candidate& candidate) {
    return candidate.score < candidates_.front().score - kClearLead;
  });
  candidates_.erase(trailing, candidates_.end());

  if (const Candidate* const chosen = choose()) {
    const bool side_known = !lines_.symmetric() || case_for(chosen->fit.pose, seen.sightings) > 0;
    if (!track_ || !search_.alike(track_->pose, chosen->fit.pose)) track_ = Track{};
    track_->doubt = 0;
    track_->refuted = 0;
    return adopt(chosen->fit, side_known, seen);
  }
  usual_support_ *= 1 - kForgetting;

  // Lines that fit somewhere else altogether mean that the robot was carried off.
  if (track_) {
    const double longest = last_motion_.odometry ? kLongestOnWheels : kLongestBlind;
    const bool disproved =
        !candidates_.empty() && std::ranges::none_of(candidates_, [&](const Candidate& other) {
          return std::abs(wrapped(other.fit.pose.heading - track_->pose.heading)) < 0.5;
        });
    if (disproved || seen.time - track_->confirmed_at > longest) {
      track_.reset();
      if (!gyro_offset_) forget_side();
    }
  }
  if (track_ && track_->refuted < kMostRefuted && is_sure(track_->covariance) &&
      landmarks_for(track_->pose, seen.sightings) >= 0) {
    return report(PoseStatus::kPredicted, 0);
  }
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
  const double rate = fit.support > usual_support_ ? 0.05 : kForgetting;
  usual_support_ = usual_support_ == 0 ? fit.support : std::lerp(usual_support_, fit.support, rate);
  for (const Sighting& sighting : seen.sightings) {
    if (!side_known || landmarks_for(fit.pose, {&sighting, 1}) <= 0) continue;
    side_firm_ = side_firm_ || (!witness_.empty() && witness_ != sighting.name);
    witness_ = sighting.name;
  }
  side_firm_ = side_firm_ || placed_at_.has_value();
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
