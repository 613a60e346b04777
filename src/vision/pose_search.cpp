#include "ocellus/vision/pose_search.hpp"

#include <algorithm>
#include <cmath>

#include "ocellus/core/numbers.hpp"

namespace ocellus {
namespace {

constexpr int kCellsToCorner = 40;
constexpr int kMargin = 6;  // Cells around the lines.
constexpr float kFar = 1000;

// A grid with a cell on the origin.
Size grid_to(Vec2 corner, double cell, int margin) {
  const auto side = [&](double half) { return 2 * (static_cast<int>(half / cell) + margin) + 1; };
  return {side(corner.x), side(corner.y)};
}

Vec2 place_of(Size grid, int x, int y, double cell) {
  const int right = x - grid.width / 2;
  const int up = y - grid.height / 2;
  return {cell * right, cell * up};
}

// Which of `bins` equal parts of half a turn a line's direction falls in.
int bin_of(Vec2 direction, int bins) {
  return static_cast<int>(std::lrint(angle_of(direction) / kPi * bins) + bins) % bins;
}

}  // namespace

PoseSearch::PoseSearch(const LineMap& lines, Vec2 corner)
    : lines_(&lines),
      fitter_(lines),
      cell_(std::max({corner.x, corner.y, lines.corner().x, lines.corner().y}) / kCellsToCorner),
      votes_(grid_to(corner, cell_, 1)) {
  const double least_cosine = std::cos(0.8 * kPi / kDirections);
  const Size grid = grid_to(lines.corner(), cell_, kMargin);
  for (Plane<float>& plane : distances_) plane.reset(grid, kFar);
  for (const auto& [line, middle, along, half_length] : lines.pieces()) {
    line_angles_[bin_of(along, kAngles)] += half_length;
    // Only the cells near a piece can be within any mark's tolerance of it.
    const auto cells = [&](double centre, double half, int count) {
      const int first = static_cast<int>((centre - half) / cell_) + count / 2 - kMargin;
      const int last = static_cast<int>((centre + half) / cell_) + count / 2 + kMargin;
      return std::pair(std::max(0, first), std::min(count - 1, last));
    };
    const auto [left, right] = cells(middle.x, half_length * std::abs(along.x), grid.width);
    const auto [top, bottom] = cells(middle.y, half_length * std::abs(along.y), grid.height);
    for (int direction = 0; direction < kDirections; ++direction) {
      if (std::abs(dot(along, towards(kPi * direction / kDirections))) < least_cosine) continue;
      for (int y = top; y <= bottom; ++y) {
        for (int x = left; x <= right; ++x) {
          const Vec2 away = place_of(grid, x, y, cell_) - middle;
          const Vec2 nearest = std::clamp(dot(away, along), -half_length, half_length) * along;
          float& distance = distances_[direction](x, y);
          distance = std::min(distance, static_cast<float>(norm(away - nearest) / cell_));
        }
      }
    }
  }
}

std::span<const PoseFit> PoseSearch::find(std::span<const FloorMark> marks,
                                          const SearchOptions& options) {
  constexpr std::size_t kSampled = 120;
  sample_.clear();
  sample_.reserve(kSampled);
  const std::size_t count = std::min(kSampled, marks.size());
  for (std::size_t i = 0; i < count; ++i) sample_.push_back(marks[i * marks.size() / count]);

  guesses_.clear();
  guesses_.reserve(votes_.values().size());
  find_headings(lines_->symmetric() ? options.headings : 2 * options.headings);
  for (const Guess& guess : headings_) {
    vote(guess.pose.heading, options.error_px);
    take_peaks(guess.pose.heading);
  }
  std::ranges::sort(guesses_, std::greater{}, &Guess::votes);

  fits_.clear();
  fits_.reserve(options.fits);
  for (int i = 0; i < std::min<int>(options.fits, std::ssize(guesses_)); ++i) {
    const PoseFit fit =
        fitter_.fit(sample_, {guesses_[i].pose}, {6 * options.error_px, options.error_px});
    const Vec2 corner = place_of(votes_.size(), votes_.width(), votes_.height(), cell_);
    if (std::abs(fit.pose.position.x) > corner.x || std::abs(fit.pose.position.y) > corner.y) {
      continue;
    }
    const auto same = std::ranges::find_if(fits_, [&](const PoseFit& other) {
      return alike(other.pose, fit.pose) ||
             (lines_->symmetric() && alike(other.pose, opposite(fit.pose)));
    });
    if (same == fits_.end()) {
      fits_.push_back(fit);
    } else if (fit.support > same->support) {
      *same = fit;
    }
  }
  std::ranges::sort(fits_, std::greater{}, &PoseFit::support);
  return fits_;
}

bool PoseSearch::alike(const Pose& a, const Pose& b) const {
  return norm(a.position - b.position) < 2 * cell_ &&
         std::abs(wrapped(a.heading - b.heading)) < 0.15;
}

// The peaks of the correlation between the directions of the marks and of the lines.
void PoseSearch::find_headings(int count) {
  constexpr int kBlur = 4;
  std::array<double, kAngles> seen{};
  for (const FloorMark& mark : sample_) {
    const int bin = bin_of(mark.along, kAngles) + kAngles;
    for (int i = -kBlur; i <= kBlur; ++i) seen[(bin + i) % kAngles] += kBlur + 1 - std::abs(i);
  }
  std::array<double, kAngles> agreement{};
  for (int turn = 0; turn < kAngles; ++turn) {
    for (int i = 0; i < kAngles; ++i) {
      agreement[turn] += seen[i] * line_angles_[(i + turn) % kAngles];
    }
  }
  headings_.clear();
  headings_.reserve(2 * std::size_t{kAngles});
  for (int turn = 0; turn < (lines_->symmetric() ? kAngles : 2 * kAngles); ++turn) {
    const double before = agreement[(turn + kAngles - 1) % kAngles];
    const double here = agreement[turn % kAngles];
    const double after = agreement[(turn + 1) % kAngles];
    if (here <= before || here < after) continue;
    const double peak = turn + (before - after) / (2 * (before + after - 2 * here));
    headings_.push_back({{{}, kPi * peak / kAngles}, static_cast<float>(here)});
  }
  std::ranges::sort(headings_, std::greater{}, &Guess::votes);
  headings_.resize(std::min<std::size_t>(count, headings_.size()));
}

void PoseSearch::vote(double heading, double error_px) {
  constexpr double kHeadingError = 0.04;
  const Size grid = distances_[0].size();
  std::ranges::fill(votes_.values(), 0);
  for (const FloorMark& seen : sample_) {
    const FloorMark mark = on_field(seen, {}, towards(heading));
    const double slack =
        1.2 + (kHeadingError * norm(mark.at) + 2 * error_px * mark.pixel()) / cell_;
    // A vague mark would vote for anything.
    const auto weight = static_cast<float>(1 / std::sqrt(slack));
    const auto fall = static_cast<float>(weight / std::min<double>(slack, kMargin));

    // From a cell of the votes to the cell that the mark then lies in.
    const int right =
        static_cast<int>(std::lrint(mark.at.x / cell_)) + (grid.width - votes_.width()) / 2;
    const int up =
        static_cast<int>(std::lrint(mark.at.y / cell_)) + (grid.height - votes_.height()) / 2;
    const Plane<float>& distances = distances_[bin_of(mark.along, kDirections)];
    const int first = std::max(0, -right);
    const int end = std::min(votes_.width(), grid.width - right);
    for (int y = std::max(0, -up); y < std::min(votes_.height(), grid.height - up); ++y) {
      float* const votes = votes_.row(y);
      const float* const distance = distances.row(y + up);
      for (int x = first; x < end; ++x) {
        const float vote = weight - fall * distance[x + right];
        votes[x] += vote + std::abs(vote);  // Nothing if negative, in a form that vectorises.
      }
    }
  }
}

void PoseSearch::take_peaks(double heading) {
  constexpr int kPeaks = 5;
  constexpr int kApart = 3;
  for (int peak = 0; peak < kPeaks; ++peak) {
    const auto best = std::ranges::max_element(votes_.values());
    if (*best <= 0) return;
    const int index = static_cast<int>(best - votes_.values().begin());
    const int x = index % votes_.width();
    const int y = index / votes_.width();
    guesses_.push_back({{place_of(votes_.size(), x, y, cell_), heading}, *best});
    for (int row = y - kApart; row <= y + kApart; ++row) {
      for (int column = x - kApart; column <= x + kApart; ++column) {
        if (votes_.size().contains(column, row)) votes_(column, row) = 0;
      }
    }
  }
}

Vec2 floor_corner(const Field& field, const LineMap& lines) {
  return field.floor.size ? *field.floor.size / 2 : 1.25 * lines.corner();
}

}  // namespace ocellus
