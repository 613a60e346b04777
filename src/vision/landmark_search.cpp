#include "ocellus/vision/landmark_search.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "ocellus/vision/pose_filter.hpp"

namespace ocellus {
namespace {

constexpr int kCells = 8000;
constexpr std::size_t kMostTelling = 240;
constexpr int kMostPatches = 6;
constexpr int kMostFacesOfAColor = 8;
constexpr int kAroundCircle = 72;
constexpr int kMostFits = 12;

// Whether two fits are one pose, as far as the first can tell.
bool alike(const EdgeFit& first, const EdgeFit& second) {
  const Vec2 apart = second.pose.position - first.pose.position;
  const Vec3 change{apart.x, apart.y, wrapped(second.pose.heading - first.pose.heading)};
  return (norm(apart) < 0.05 && std::abs(change.z) < 0.05) ||
         dot(change, first.information * change) < 16;
}

}  // namespace

LandmarkSearch::LandmarkSearch(Scenery& scenery, EdgeFitter& fitter)
    : scenery_(&scenery), fitter_(&fitter) {
  const Camera& camera = scenery.camera();
  step_ = std::max(2, static_cast<int>(std::sqrt(camera.size.width * camera.size.height / kCells)));
  rays_.reset({camera.size.width / step_, camera.size.height / step_});
  for (int y = 0; y < rays_.height(); ++y) {
    for (int x = 0; x < rays_.width(); ++x) {
      rays_(x, y) = camera.ray({1.0 * x * step_, 1.0 * y * step_});
    }
  }
  // The blob finder grows to the busiest grid that it has met, so it meets the busiest of all.
  grid_.reset(rays_.size());
  for (int y = 0; y < grid_.height(); ++y) {
    for (int x = 0; x < grid_.width(); ++x) grid_(x, y) = 1 + (x + y) % 2;
  }
  blobs_.find(grid_, 1);
  blobs_.runs();
  telling_.reserve(rays_.values().size());
  guesses_.reserve(std::size_t{2} * kMostPatches * kMostFacesOfAColor * kAroundCircle);
  ranked_.reserve(kMostFits + 1);
  found_.reserve(kMostFits + 1);
}

void LandmarkSearch::sample(const LabelledFrame& frame) {
  for (int y = 0; y < grid_.height(); ++y) {
    for (int x = 0; x < grid_.width(); ++x) {
      grid_(x, y) = rays_(x, y) ? frame.label_at(x * step_, y * step_) : kUnknown;
    }
  }
  telling_.clear();
  constexpr int kNear = 3;
  for (int y = kNear; y + kNear < grid_.height(); ++y) {
    for (int x = kNear; x + kNear < grid_.width(); ++x) {
      const auto same = [&](int by) {
        const Label label = grid_(x, y);
        return (grid_(x - by, y) == label ? 1 : 0) + (grid_(x + by, y) == label ? 1 : 0) +
               (grid_(x, y - by) == label ? 1 : 0) + (grid_(x, y + by) == label ? 1 : 0);
      };
      const std::optional<Ray>& ray = rays_(x, y);
      if (ray && frame.hidden(x * step_, y * step_) == 0 && same(1) == 4 && same(kNear) < 4) {
        telling_.push_back({&*ray, grid_(x, y)});
      }
    }
  }
  const std::size_t kept = std::min(telling_.size(), kMostTelling);
  for (std::size_t i = 0; i < kept; ++i) telling_[i] = telling_[i * telling_.size() / kept];
  telling_.resize(kept);
}

// From -1 to 1. Beyond the field anything may show, though seldom floor.
double LandmarkSearch::agreement(const Pose& pose, Lean lean, ColorSet known) {
  scenery_->look_from(pose, lean);
  const Label floor = scenery_->color_of(Scenery::kFloor);
  double sum = 0;
  for (const Cell& cell : telling_) {
    const Label expected = scenery_->color_of(scenery_->cast(*cell.ray));
    if (!known[expected]) {
      sum -= cell.label == floor ? 0.5 : 0;
    } else {
      sum += cell.label == expected ? 1 : -1;
    }
  }
  return sum / std::max<double>(telling_.size(), 1);
}

std::optional<LandmarkSearch::Span> LandmarkSearch::span_of(int blob) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  Span span{.lowest = kEndless, .highest = -kEndless};
  Vec2 sum;
  for (const Run& run : blobs_.runs()) {
    if (run.blob != blob) continue;
    for (int x = run.begin; x < run.end; ++x) {
      const std::optional<Ray>& ray = rays_(x, run.y);
      if (!ray) continue;
      const Vec2 way{ray->direction.x, ray->direction.y};
      const double slope = ray->direction.z / norm(way);
      span = {0, std::min(span.lowest, slope), std::max(span.highest, slope), ray->origin};
      sum = sum + way;
    }
  }
  span.bearing = angle_of(sum);
  return span.highest > span.lowest ? std::optional(span) : std::nullopt;
}

// Its height gives the range unless part of it is hidden, and its foot does if that shows.
void LandmarkSearch::circle(const Face& face, const Span& span, Lean lean, ColorSet known) {
  const double by_height = (face.top - face.bottom) / (span.highest - span.lowest);
  const double by_foot = (face.bottom - span.eye.z) / span.lowest;
  const bool agree = std::abs(by_foot / by_height - 1) < 0.12;
  for (const double nearest :
       {agree ? (by_height + by_foot) / 2 : by_height, agree ? 0 : by_foot}) {
    if (!(nearest > 0)) continue;
    for (int i = 0; i < kAroundCircle; ++i) {
      const Vec2 way = towards(2 * std::numbers::pi * i / kAroundCircle);
      const double range = nearest + 0.4 * std::abs(dot(way, face.to - face.from));
      Pose pose{{}, wrapped(angle_of(way) - span.bearing)};
      pose.position = face.middle() - range * way - pose.to_field({span.eye.x, span.eye.y});
      if (!scenery_->is_on_floor(pose.position, -0.05 * range)) continue;
      guesses_.push_back({pose, range, agreement(pose, lean, known)});
    }
  }
}

void LandmarkSearch::try_from(const LabelledFrame& frame, const Pose& pose, double range,
                              Lean lean) {
  constexpr double kLeastSupport = 0.75;
  const EdgeFit rough = fitter_->fit(frame, belief_about(pose, 0.08 * range, 0.08), lean);
  if (rough.support < kLeastSupport / 2) return;
  // The second fit forgets the guess, which must lend the pose no certainty.
  const EdgeFit fit = fitter_->fit(frame, belief_about(rough.pose, 0.3 * range, 0.3), lean);
  if (fit.support >= kLeastSupport && fit.witnesses.any() &&
      scenery_->is_on_floor(fit.pose.position)) {
    ranked_.emplace_back(agreement(fit.pose, fit.lean, frame.known) + fit.support / 2, fit);
  }
}

std::span<const EdgeFit> LandmarkSearch::find(const LabelledFrame& frame, Lean lean) {
  constexpr double kClearLead = 0.08;
  sample(frame);
  guesses_.clear();
  const std::span<const Blob> blobs = blobs_.find(grid_, 6);
  for (int blob = 0, patches = 0; blob < std::ssize(blobs) && patches < kMostPatches; ++blob) {
    const std::size_t before = guesses_.size();
    int faces = 0;
    for (const Face& face : scenery_->faces()) {
      if (face.is_wall || face.color != blobs[blob].label || ++faces > kMostFacesOfAColor) continue;
      if (const std::optional<Span> span = span_of(blob)) circle(face, *span, lean, frame.known);
    }
    patches += guesses_.size() > before ? 1 : 0;
  }

  std::ranges::sort(guesses_, std::greater{}, &Guess::agreement);
  ranked_.clear();
  int fits = 0;
  for (auto guess = guesses_.begin(); guess != guesses_.end() && fits < kMostFits; ++guess) {
    if (guess->agreement < -0.3) break;
    const auto is_near = [&](const Guess& better) {
      return norm(better.pose.position - guess->pose.position) < 0.2 * guess->range;
    };
    if (std::any_of(guesses_.begin(), guess, is_near)) continue;
    ++fits;
    try_from(frame, guess->pose, guess->range, lean);
  }
  // A lone landmark looks the same from behind, so that side is tried whatever the guesses say.
  const auto best = std::ranges::max_element(ranked_, {}, &std::pair<double, EdgeFit>::first);
  if (best != ranked_.end() && best->second.witnesses.count() == 1) {
    const auto witness = std::ranges::find_if(scenery_->faces(), [&](const Face& face) {
      return best->second.witnesses[face.object % Witnesses().size()];
    });
    const Pose& pose = best->second.pose;
    const Vec2 way = witness->middle() - pose.position;
    try_from(frame, {witness->middle() + way, wrapped(pose.heading + std::numbers::pi)}, norm(way),
             lean);
  }

  std::ranges::sort(ranked_, std::greater{}, &std::pair<double, EdgeFit>::first);
  found_.clear();
  for (const auto& [score, fit] : ranked_) {
    const auto is_same = [&other = fit](const EdgeFit& better) { return alike(better, other); };
    const auto& [top_score, top] = ranked_.front();
    const bool rivals =
        score > top_score - kClearLead ||
        (fit.support > top.support - kClearLead && fit.witnesses.count() >= top.witnesses.count());
    if (rivals && std::ranges::none_of(found_, is_same)) {
      found_.push_back(fit);
    }
  }
  return found_;
}

}  // namespace ocellus
