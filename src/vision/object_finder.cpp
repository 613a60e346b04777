#include "ocellus/vision/object_finder.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "checks.hpp"
#include "ocellus/core/ramp.hpp"

namespace ocellus {
namespace {

constexpr int kClaimed = -1;
// Only this many of the largest blobs are tried as pieces of one another, or noise would cost the
// square of its blobs. The others are still checked on their own.
constexpr std::size_t kMostPieces = 24;

}  // namespace

std::span<const Candidate> ObjectFinder::find(std::span<const Blob> blobs,
                                              std::span<const Run> runs,
                                              const Surroundings& around) {
  const std::size_t room = std::max(blobs.size(), kUsualBlobs);
  patches_.reserve(room);
  unclaimed_.reserve(room);
  candidates_.reserve(room);
  parts_.reserve(room * targets_.size());  // Candidates point into it, so it must not move.
  candidates_.clear();
  parts_.clear();
  patches_.assign(blobs.size(), {});
  if (around.outline.empty()) return {};

  for (const Run& run : runs) patches_[run.blob].add(run);
  for (int target = 0; target < std::ssize(targets_); ++target) find_target(target, blobs, around);
  std::ranges::sort(candidates_, {}, [](const Candidate& candidate) {
    return std::tuple(-candidate.quality, candidate.blobs.front(), candidate.target);
  });
  return candidates_;
}

void ObjectFinder::find_target(int index, std::span<const Blob> blobs, const Surroundings& around) {
  const Target& target = targets_[index];
  const bool is_ball = target.shape == Target::Shape::kBall;
  unclaimed_.clear();
  for (int blob = 0; blob < std::ssize(blobs); ++blob) {
    if (blobs[blob].label == target.color) unclaimed_.push_back(blob);
  }

  const std::size_t pieces = std::min(unclaimed_.size(), kMostPieces);
  for (std::size_t i = 0; i < unclaimed_.size(); ++i) {
    if (unclaimed_[i] == kClaimed) continue;
    Patch patch = patches_[unclaimed_[i]];
    if (!is_ball && !may_be_landmark(patch, target, around.outline)) continue;

    const std::size_t first_part = parts_.size();
    parts_.push_back(unclaimed_[i]);
    for (std::size_t j = i + 1; j < pieces; ++j) {
      if (unclaimed_[j] == kClaimed) continue;
      const Patch& piece = patches_[unclaimed_[j]];
      if (is_ball ? same_ball(patch, piece) : same_landmark(patch, piece, target, around.outline)) {
        patch.add(piece);
        parts_.push_back(std::exchange(unclaimed_[j], kClaimed));
      }
    }

    const std::span<const int> parts = std::span(parts_).subspan(first_part);
    double quality =
        is_ball ? ball_quality(patch, target, around) : landmark_quality(patch, target, around);
    if (quality == 0) continue;
    if (is_ball) quality *= solitude(patch, parts, blobs);
    if (is_ball && around.view == View::kOverhead) {
      quality *= unlike_marker(patch, target.color, blobs);
    }
    // A goal may be an open frame, whose centroid lies in the crossbar.
    const Vec2 centre = is_ball ? patch.centroid() : patch.box().centre();
    candidates_.push_back({index, quality, centre, patch, parts});
  }
}

// A round piece of a cable or a label has the rest of it close by.
double ObjectFinder::solitude(const Patch& ball, std::span<const int> parts,
                              std::span<const Blob> blobs) const {
  double company = 0;
  for (int blob = 0; blob < std::ssize(blobs) && blob < static_cast<int>(2 * kMostPieces); ++blob) {
    if (blobs[blob].label != blobs[parts.front()].label || std::ranges::count(parts, blob) > 0) {
      continue;
    }
    company +=
        blobs[blob].area * ramp(ball.gap_to(patches_[blob]) / std::sqrt(ball.area()), 1.6, 0.6);
  }
  return 0.35 + 0.65 * ramp(company / ball.area(), 1.5, 0.2);
}

// A ball may lie against a robot, but then it must be plainly round, and not a patch of its tag.
double ObjectFinder::unlike_marker(const Patch& ball, Label color,
                                   std::span<const Blob> blobs) const {
  const double side = std::sqrt(ball.area());
  double company = 0;
  for (int blob = 0; blob < std::ssize(blobs) && blobs[blob].area > 0.1 * ball.area(); ++blob) {
    const double distance = norm(blobs[blob].centroid - ball.centroid());
    // What lies within it is its own highlight.
    if (blobs[blob].label == color || distance > 4 * side ||
        (distance < side / 2 && blobs[blob].area < ball.area())) {
      continue;
    }
    company += blobs[blob].area * ramp(ball.gap_to(patches_[blob]) / side, 0.8, 0.4);
  }
  double reach = 0;
  for (const Vec2 extreme : ball.extremes()) {
    reach = std::max(reach, norm(extreme - ball.centroid()));
  }
  // A square fills two thirds of the circle through its corners.
  const double filled = ball.area() / (std::numbers::pi * reach * reach);
  return std::lerp(1.0, 0.9 * ramp(filled, 0.74, 0.92), ramp(company / ball.area(), 0.1, 0.4));
}

bool ObjectFinder::on_field(int blob, const FloorOutline& outline) const {
  if (outline.empty()) return false;
  return gap_to_floor(patches_[blob], outline) <= outline.tolerance() ||
         std::ranges::any_of(candidates_, [blob](const Candidate& candidate) {
           return std::ranges::find(candidate.blobs, blob) != candidate.blobs.end();
         });
}

}  // namespace ocellus
