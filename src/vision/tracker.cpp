#include "ocellus/vision/tracker.hpp"

#include <algorithm>
#include <cmath>

#include "ocellus/core/ramp.hpp"

namespace ocellus {
namespace {

// Seconds that a track lasts without a sighting that would convince on its own.
constexpr double kMemory = 1;
// How fast an object may stray from its predicted path, in frame diagonals a second.
constexpr double kStraying = 1;
// What being expected adds to a candidate's quality: less than it needs, so that a track cannot
// live on something that looks nothing like the object.
constexpr double kExpectedBonus = 0.7 * kConvincing;

}  // namespace

Tracker::Tracker(std::span<const Target> targets, Size frame)
    : targets_(targets), diagonal_(std::hypot(frame.width, frame.height)) {
  for (int target = 0; target < std::ssize(targets); ++target) {
    tracks_.insert(tracks_.end(), targets[target].count, {.target = target});
  }
}

void Tracker::reset() {
  for (Track& track : tracks_) track.id = 0;
  last_id_ = 0;
}

double Tracker::expectation(const Track& track, const Candidate& candidate, double time) const {
  if (track.id == 0) return 0;
  const double elapsed = time - track.seen_at;
  const double reach = track.size + kStraying * diagonal_ * elapsed;
  const double miss = norm(candidate.centre - (track.centre + elapsed * track.velocity));
  const double growth = std::abs(std::log(std::sqrt(candidate.patch.area()) / track.size));
  return ramp(miss / reach, 2, 0.5) * ramp(growth, 1.4, 0.5) * ramp(elapsed, kMemory, 0.1);
}

bool Tracker::match_best_pair(std::span<const Candidate> candidates, double time) {
  Track* best_track = nullptr;
  const Candidate* best_candidate = nullptr;
  double best_score = kConvincing;
  for (const Candidate& candidate : candidates) {
    // Two targets of one colour must not share a blob.
    const bool taken = std::ranges::any_of(tracks_, [&](const Track& track) {
      return track.match != nullptr && track.match->blobs.front() == candidate.blobs.front();
    });
    if (taken) continue;
    for (Track& track : tracks_) {
      if (track.target != candidate.target || track.match != nullptr) continue;
      const double score = candidate.quality + kExpectedBonus * expectation(track, candidate, time);
      if (score > best_score) {
        best_track = &track;
        best_candidate = &candidate;
        best_score = score;
      }
    }
  }
  if (best_track == nullptr) return false;
  best_track->match = best_candidate;
  best_track->confidence = std::min(best_score, 1.0);
  return true;
}

void Tracker::follow(Track& track, double time) {
  const Candidate& match = *track.match;
  if (expectation(track, match, time) == 0) {
    track.id = ++last_id_;
    track.velocity = {};
  } else if (time > track.seen_at) {
    track.velocity = (track.velocity + (match.centre - track.centre) / (time - track.seen_at)) / 2;
  }
  track.centre = match.centre;
  track.size = std::sqrt(match.patch.area());
  track.seen_at = time;
  if (match.quality > kConvincing) track.convinced_at = time;
}

void Tracker::update(std::span<const Candidate> candidates, double time,
                     std::vector<SeenObject>& objects) {
  for (Track& track : tracks_) {
    track.match = nullptr;
    if (time < track.seen_at || time - track.convinced_at > kMemory) track.id = 0;
  }
  while (match_best_pair(candidates, time)) {
  }

  objects.clear();
  objects.reserve(tracks_.size());
  for (Track& track : tracks_) {
    if (track.match == nullptr) continue;
    follow(track, time);
    const Target& target = targets_[track.target];
    objects.push_back({.kind = target.name,
                       .color = target.color,
                       .pixel = track.centre,
                       .box = track.match->patch.box(),
                       .confidence = track.confidence,
                       .track = track.id});
  }
}

}  // namespace ocellus
