#include "layout.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace ocellus {
namespace {

constexpr double kSame = 1e-3;  // Metres.

std::optional<Layout::Place> place_of(const LineSegment& segment) {
  const bool is_x = std::abs(segment.from.x - segment.to.x) < kSame;
  const double distance = std::abs(is_x ? segment.from.x : segment.from.y);
  const bool square = is_x || std::abs(segment.from.y - segment.to.y) < kSame;
  return square && distance > kSame ? std::optional(Layout::Place{is_x, distance, distance})
                                    : std::nullopt;
}

auto find(const std::vector<Layout::Place>& places, const Layout::Place& wanted) {
  return std::ranges::find_if(places, [&](const Layout::Place& place) {
    return place.is_x == wanted.is_x && std::abs(place.described - wanted.described) < kSame;
  });
}

}  // namespace

Layout::Layout(Lines described) : described_(std::move(described)) {
  for (const LineSegment& segment : described_.segments) {
    const std::optional<Place> place = place_of(segment);
    if (place && find(places, *place) == places.end()) places.push_back(*place);
  }
  std::ranges::sort(places, {},
                    [](const Place& place) { return std::pair(!place.is_x, place.described); });
}

Vec2 Layout::as_found(Vec2 point) const {
  const auto stretched = [&](bool is_x, double value) {
    const double distance = std::abs(value);
    Place inner;
    for (const Place& outer : places) {
      if (outer.is_x != is_x) continue;
      if (distance <= outer.described) {
        const double share = (distance - inner.described) / (outer.described - inner.described);
        return std::copysign(std::lerp(inner.found, outer.found, share), value);
      }
      inner = outer;
    }
    return std::copysign(distance + inner.found - inner.described, value);
  };
  return {stretched(true, point.x), stretched(false, point.y)};
}

Lines Layout::lines() const {
  Lines lines = described_;
  for (auto& [from, to] : lines.segments) {
    from = as_found(from);
    to = as_found(to);
  }
  for (LineArc& arc : lines.arcs) arc.centre = as_found(arc.centre);
  return lines;
}

void Layout::fix_scale(double scale) {
  for (Place& place : places) place.found *= scale;
  if (!places.empty()) half_width_ = places.back().found;
}

Field Layout::applied_to(Field field) const {
  constexpr double kMillimetres = 1000;
  Layout rounded = *this;
  for (Place& place : rounded.places) {
    place.found = std::round(place.found * kMillimetres) / kMillimetres;
  }
  field.lines = rounded.lines();
  for (Landmark& landmark : field.landmarks) {
    const Vec2 middle = (landmark.from + landmark.to) / 2;
    const Vec2 shift = rounded.as_found(middle) - middle;
    landmark.from = landmark.from + shift;
    landmark.to = landmark.to + shift;
  }
  return field;
}

Layout::Hold Layout::hold_of(int line, Vec2 normal) const {
  if (line >= std::ssize(described_.segments)) return {};
  const LineSegment& segment = described_.segments[line];
  const std::optional<Place> place = place_of(segment);
  if (!place) return {};
  return {static_cast<int>(find(places, *place) - places.begin()),
          dot(normal, segment.from) > 0 ? 1 : -1};
}

double Layout::weigh_beliefs(int first, NormalEquations* equations) const {
  double cost = 0;
  const auto hold = [&](double residual, double sigma, const std::vector<double>& slopes) {
    cost += residual * residual / (sigma * sigma);
    if (equations != nullptr) equations->add(residual, 1 / (sigma * sigma), slopes);
  };
  // Lines cannot tell the field's size, so until something else does, its length and width together
  // stay as described.
  double growth = 0;
  std::vector<double> by_outermost(first + places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    std::vector<double> slopes(first + i + 1);
    slopes.back() = 1;
    hold(places[i].found - places[i].described, 0.05 * places[i].described, slopes);
    if (i + 1 < places.size() && places[i + 1].is_x == places[i].is_x) continue;
    growth += places[i].found / places[i].described - 1;
    by_outermost[first + i] = 1 / places[i].described;
  }
  if (half_width_) {
    growth = places.back().found / *half_width_ - 1;
    std::ranges::fill(by_outermost, 0);
    by_outermost.back() = 1 / *half_width_;
  }
  hold(growth, 1e-4, by_outermost);
  return cost;
}

}  // namespace ocellus
