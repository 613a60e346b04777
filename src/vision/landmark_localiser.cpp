#include "ocellus/vision/landmark_localiser.hpp"

#include <algorithm>
#include <utility>

#include "ocellus/vision/slivers.hpp"

namespace ocellus {
namespace {

constexpr int kLeastProbes = 6;
constexpr double kLeastLandmarkSupport = 0.6;
constexpr double kFirmSupport = 0.8;
constexpr double kPlainSupport = 0.88;
constexpr double kLongestUnconfirmed = 4;  // Seconds.

}  // namespace

LandmarkLocaliser::LandmarkLocaliser(const Field& field, const Camera& camera, double error_px)
    : scenery_(field, camera), fitter_(scenery_, error_px), search_(scenery_, fitter_) {
  constexpr double kShareOfReach = 0.025;
  for (const Face& face : scenery_.faces()) {
    widest_error_ = std::max(widest_error_, kShareOfReach * norm(face.from));
  }
  result_.candidates.reserve(32);
}

void LandmarkLocaliser::reset() {
  track_.reset();
  placed_at_.reset();
}

void LandmarkLocaliser::place(const Pose& pose) {
  track_.reset();
  placed_at_ = pose;
}

const Localisation& LandmarkLocaliser::update(const LabelledFrame& frame, double time,
                                              const Motion& motion) {
  const double elapsed = time - std::exchange(last_time_, time);
  const bool goes_on = track_ && elapsed >= 0 && time - track_->confirmed_at < kLongestUnconfirmed;
  if (!goes_on) track_.reset();
  if (track_) track_->filter.predict(motion, elapsed);
  if (const std::optional<Pose> pose = std::exchange(placed_at_, std::nullopt)) {
    track_ = Track{{belief_about(*pose, 2 * widest_error_, 0.15), motion}, pose->heading, 2, time};
  }
  result_.status = PoseStatus::kLost;
  result_.pose.reset();
  result_.candidates.clear();
  if (track_ && follow(*track_, frame, time)) return result_;

  const std::span<const EdgeFit> found = search_.find(frame, lean_);
  if (found.empty()) return result_;
  // The best of several is followed too, as the next frames may settle it.
  const EdgeFit& best = found.front();
  confirm(track_.emplace(Track{{best, motion}, best.pose.heading, found.size() == 1 ? 0 : -1}),
          best, time);
  if (!result_.pose) {
    for (const EdgeFit& rival : found.subspan(1)) result_.candidates.push_back(rival.pose);
  }
  return result_;
}

// False if the frame speaks against the pose.
bool LandmarkLocaliser::follow(Track& track, const LabelledFrame& frame, double time) {
  const EdgeFit fit = fitter_.fit(frame, track.filter.belief(), lean_);
  if (fit.probes < kLeastProbes) {
    track.suspect = track.suspect || (fit.probes >= kLeastProbes / 2 && fit.support == 0);
    if (!track.suspect) report(track, PoseStatus::kPredicted, 0);
    return !track.suspect;
  }
  // A robot that was carried off may well see a wall where it expects one, but hardly a landmark.
  const bool lacks_landmarks = fit.missing > static_cast<int>(fit.witnesses.count());
  track.suspect = track.suspect ? fit.support < kFirmSupport || fit.witnesses.none()
                                : fit.support < (lacks_landmarks ? 0.7 : kLeastLandmarkSupport);
  if (track.suspect) return false;
  track.filter.correct(fit);
  confirm(track, fit, time);
  return true;
}

// One landmark with a wall behind it may fit several poses. More are needed, or more of the view.
bool LandmarkLocaliser::is_beyond_chance(const Track& track, const EdgeFit& fit) const {
  constexpr int kManyProbes = 24;
  const bool is_close = fit.support >= 0.92 && fit.probes >= kManyProbes && fit.missing == 0;
  const double swept =
      2 * scenery_.half_view() + std::abs(wrapped(fit.pose.heading - track.first_heading));
  const int signs = track.credit + static_cast<int>(track.witnesses.count()) + (is_close ? 1 : 0) +
                    (swept > 1.5 ? 1 : 0);
  return track.witnesses.any() &&
         fit.support >= (track.credit > 0 ? kFirmSupport : kPlainSupport) && signs >= 3;
}

void LandmarkLocaliser::confirm(Track& track, const EdgeFit& fit, double time) {
  constexpr double kLeanRate = 0.1;
  latest_lean_ = fit.lean;
  const bool is_first = !std::exchange(track.followed, true);
  track.confirmed_at = time;
  const bool firm =
      fit.support >= kFirmSupport && static_cast<int>(fit.witnesses.count()) > fit.missing;
  if (firm) track.witnesses |= fit.witnesses;
  // The frame that could not choose between two poses does not make either sure.
  track.trusted =
      track.trusted || ((track.credit >= 0 || !is_first) && is_beyond_chance(track, fit));
  if (firm && track.trusted) lean_ = lean_ + kLeanRate * (fit.lean - lean_);
  // A far landmark and a far wall look much the same from a step nearer.
  const bool plain = firm && (fit.support >= kPlainSupport || fit.witnesses.count() >= 2);
  report(track, plain ? PoseStatus::kSeen : PoseStatus::kPredicted, fit.support);
}

void LandmarkLocaliser::keep_to_field(const LabelImage& by_color, LabelImage& labels) {
  // Poses that cannot be told apart show the field's bounds in the same place.
  if (!track_ || track_->suspect || result_.status == PoseStatus::kLost) return;
  scenery_.look_from(track_->filter.pose(), latest_lean_);
  ColorSet classes = ColorSet().set(kUnknown);
  for (const Face& face : scenery_.faces()) {
    if (!face.is_wall) classes.set(face.color);
  }
  const LabelImage cleaned = without_slivers(by_color, classes);
  for (int y = 0; y < labels.height(); ++y) {
    for (int x = 0; x < labels.width(); ++x) {
      const std::optional<Ray> ray = scenery_.camera().ray({1.0 * x, 1.0 * y});
      labels(x, y) = ray && scenery_.cast(*ray) != Scenery::kBeyond ? cleaned(x, y) : kUnknown;
    }
  }
}

void LandmarkLocaliser::report(const Track& track, PoseStatus status, double support) {
  result_.support = support;
  result_.position_error = track.filter.position_error();
  result_.heading_error = track.filter.heading_error();
  const double widest = status == PoseStatus::kSeen ? widest_error_ : 3 * widest_error_;
  if (track.trusted && result_.position_error < 3 * widest_error_) {
    result_.status = result_.position_error < widest ? status : PoseStatus::kPredicted;
    result_.pose = track.filter.pose();
  } else {
    result_.status = PoseStatus::kAmbiguous;
    result_.candidates.push_back(track.filter.pose());
  }
}

}  // namespace ocellus
