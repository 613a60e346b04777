#include "ocellus/vision/line_map.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace ocellus {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

LineMap::Piece piece_between(int line, Vec2 from, Vec2 to) {
  const double length = norm(to - from);
  return {line, (from + to) / 2, length > 0 ? (to - from) / length : Vec2{1, 0}, length / 2};
}

double sweep_of(const LineArc& arc) {
  const double sweep = arc.to - arc.from;
  return sweep >= kTurn ? kTurn : sweep - kTurn * std::floor(sweep / kTurn);
}

// The square of the metres that one pixel spans in a direction.
double squared_span(const FloorMark& mark, Vec2 direction) {
  const double along = dot(direction, mark.along);
  const double across = dot(direction, mark.across);
  return along * along + across * across;
}

// A mark in the terms of one line, before any root is taken.
struct Placing {
  Vec2 normal;
  double offset;
  double beyond;  // Metres past the line's end.

  [[nodiscard]] double squared_misfit(const FloorMark& mark, double pixels_per_radian = 6) const {
    const double askew = pixels_per_radian * dot(normal, mark.along);
    const double aside = (offset * offset + askew * askew) / squared_span(mark, normal);
    return beyond > 0 ? aside + beyond * beyond / squared_span(mark, left_of(normal)) : aside;
  }
};

Placing placing_by(const LineMap::Piece& segment, Vec2 point) {
  const Vec2 away = point - segment.middle;
  return {left_of(segment.along), cross(segment.along, away),
          std::abs(dot(segment.along, away)) - segment.half_length};
}

}  // namespace

LineMap::LineMap(const Lines& lines) : segments_(static_cast<int>(lines.segments.size())) {
  constexpr double kPieceAngle = kTurn / 32;
  int line = 0;
  for (const auto& [from, to] : lines.segments) pieces_.push_back(piece_between(line++, from, to));
  for (const LineArc& arc : lines.arcs) {
    const double sweep = sweep_of(arc);
    arcs_.push_back({arc.centre, arc.radius, towards(arc.from + sweep / 2), std::cos(sweep / 2)});
    const int count = 1 + static_cast<int>(sweep / kPieceAngle);
    const auto point = [&](int i) {
      return arc.centre + arc.radius * towards(arc.from + sweep * i / count);
    };
    for (int i = 0; i < count; ++i) pieces_.push_back(piece_between(line, point(i), point(i + 1)));
    ++line;
  }
  for (const auto& [index, middle, along, half] : pieces_) {
    corner_ = {std::max(corner_.x, std::abs(middle.x) + half * std::abs(along.x)),
               std::max(corner_.y, std::abs(middle.y) + half * std::abs(along.y))};
  }
  const double slack = 0.005 * norm(corner_);
  symmetric_ = std::ranges::all_of(pieces_, [&](const Piece& piece) {
    const Vec2 opposite = -1 * (piece.middle + 0.9 * piece.half_length * piece.along);
    return match({opposite, slack * piece.along, slack * left_of(piece.along)}).misfit < 1.5;
  });
}

LineMatch LineMap::match(const FloorMark& mark) const {
  const double coarsest = dot(mark.along, mark.along) + dot(mark.across, mark.across);
  int best = 0;
  double least = std::numeric_limits<double>::max();
  const auto consider = [&](int line, double squared_misfit) {
    if (squared_misfit >= least) return;
    best = line;
    least = squared_misfit;
  };
  for (int line = 0; line < segments_; ++line) {
    const Placing placing = placing_by(pieces_[line], mark.at);
    if (placing.offset * placing.offset / coarsest < least) {
      consider(line, placing.squared_misfit(mark));
    }
  }
  for (int line = segments_; const Arc& arc : arcs_) {
    const double offset = norm(mark.at - arc.centre) - arc.radius;
    if (offset * offset / coarsest < least) consider(line, std::pow(match(mark, line).misfit, 2));
    ++line;
  }
  return match(mark, best);
}

LineMatch LineMap::match(const FloorMark& mark, int line) const {
  Placing placing{};
  if (line < segments_) {
    placing = placing_by(pieces_[line], mark.at);
  } else {
    const Arc& arc = arcs_[line - segments_];
    const double distance = norm(mark.at - arc.centre);
    const Vec2 outward = distance > 0 ? (mark.at - arc.centre) / distance : arc.middle;
    placing = {outward, distance - arc.radius,
               1.5 * arc.radius * (arc.opening - dot(outward, arc.middle))};
  }
  return {line,
          placing.normal,
          placing.offset,
          std::sqrt(squared_span(mark, placing.normal)),
          std::sqrt(placing.squared_misfit(mark, 0)),
          std::sqrt(placing.squared_misfit(mark))};
}

}  // namespace ocellus
