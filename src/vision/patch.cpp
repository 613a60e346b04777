#include "ocellus/vision/patch.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ocellus {
namespace {

// Clockwise on the screen, so that direction i + 4 is the opposite of direction i.
enum Direction { kEast, kSouthEast, kSouth, kSouthWest, kWest, kNorthWest, kNorth, kNorthEast };
constexpr double kSlant = std::numbers::sqrt2 / 2;
constexpr std::array<Vec2, 8> kDirections{{{1, 0},
                                           {kSlant, kSlant},
                                           {0, 1},
                                           {-kSlant, kSlant},
                                           {-1, 0},
                                           {-kSlant, -kSlant},
                                           {0, -1},
                                           {kSlant, -kSlant}}};

}  // namespace

void Patch::add(const Run& run) {
  const double y = run.y;
  const double length = run.end - run.begin;
  const Vec2 left{static_cast<double>(run.begin), y};
  const Vec2 right{run.end - 1.0, y};
  const Vec2 middle = (left + right) / 2;
  if (area_ == 0) extremes_.fill(middle);
  extremes_[kSouth] = middle;
  const auto keep = [this](Direction direction, bool further, Vec2 point) {
    if (further) extremes_[direction] = point;
  };
  const auto sum = [](Vec2 point) { return point.x + point.y; };
  const auto difference = [](Vec2 point) { return point.x - point.y; };
  keep(kNorthEast, difference(right) > difference(extremes_[kNorthEast]), right);
  keep(kEast, right.x > extremes_[kEast].x, right);
  keep(kSouthEast, sum(right) > sum(extremes_[kSouthEast]), right);
  keep(kSouthWest, difference(left) < difference(extremes_[kSouthWest]), left);
  keep(kWest, left.x < extremes_[kWest].x, left);
  keep(kNorthWest, sum(left) < sum(extremes_[kNorthWest]), left);

  // Pixels count as squares, so that even a single row has a thickness.
  constexpr double kTwelfth = 1.0 / 12;
  area_ += length;
  sum_ = sum_ + length * middle;
  sum_xx_ += length * (middle.x * middle.x + length * length * kTwelfth);
  sum_xy_ += length * middle.x * y;
  sum_yy_ += length * (y * y + kTwelfth);
}

void Patch::add(const Patch& other) {
  for (int i = 0; i < 8; ++i) {
    if (dot(kDirections[i], other.extremes_[i] - extremes_[i]) > 0)
      extremes_[i] = other.extremes_[i];
  }
  area_ += other.area_;
  sum_ = sum_ + other.sum_;
  sum_xx_ += other.sum_xx_;
  sum_xy_ += other.sum_xy_;
  sum_yy_ += other.sum_yy_;
}

Box Patch::box() const {
  return {static_cast<int>(extremes_[kWest].x), static_cast<int>(extremes_[kNorth].y),
          static_cast<int>(extremes_[kEast].x), static_cast<int>(extremes_[kSouth].y)};
}

Ellipse Patch::ellipse() const {
  const Vec2 mean = centroid();
  const double xx = sum_xx_ / area_ - mean.x * mean.x;
  const double xy = sum_xy_ / area_ - mean.x * mean.y;
  const double yy = sum_yy_ / area_ - mean.y * mean.y;
  const double spread = norm(Vec2{(xx - yy) / 2, xy});
  const double largest = (xx + yy) / 2 + spread;
  const double smallest = (xx + yy) / 2 - spread;
  Vec2 axis = xx >= yy ? Vec2{largest - yy, xy} : Vec2{xy, largest - xx};
  const double length = norm(axis);
  axis = length > 0 ? axis / length : Vec2{1, 0};
  return {mean, 2 * std::sqrt(largest) * axis, 2 * std::sqrt(smallest) * Vec2{-axis.y, axis.x}};
}

Vec2 Patch::outermost(Vec2 direction) const {
  return std::ranges::max(extremes_, {}, [direction](Vec2 point) { return dot(direction, point); });
}

std::pair<double, double> Patch::span(Vec2 direction) const {
  double least = dot(direction, extremes_.front());
  double most = least;
  for (const Vec2 point : extremes_) {
    least = std::min(least, dot(direction, point));
    most = std::max(most, dot(direction, point));
  }
  return {least, most};
}

double Patch::extent(Vec2 direction) const {
  const auto [least, most] = span(direction);
  return most - least + 1;
}

double Patch::gap_to(const Patch& other) const {
  double gap = 0;
  for (int i = 0; i < 8; ++i) {
    gap = std::max(gap, dot(kDirections[i], other.extremes_[(i + 4) % 8] - extremes_[i]) - 1);
  }
  return gap;
}

}  // namespace ocellus
