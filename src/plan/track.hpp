#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "ocellus/core/geometry.hpp"

namespace ocellus {

/// A path, and where points are along it.
class Track {
 public:
  struct Place {
    double along;  ///< Less than 0 behind the start.
    double beside;
  };

  Track() { legs_.reserve(64); }

  /// It needs at least one point.
  void lay(std::span<const Vec2> path) {
    legs_.clear();
    length_ = 0;
    end_ = path.back();
    for (std::size_t i = 1; i < path.size(); ++i) {
      const double length = norm(path[i] - path[i - 1]);
      if (length > 0)
        legs_.push_back({path[i - 1], (path[i] - path[i - 1]) / length, length_, length});
      length_ += length;
    }
  }

  [[nodiscard]] double length() const { return length_; }
  [[nodiscard]] Vec2 end() const { return end_; }

  [[nodiscard]] Vec2 at(double along) const {
    for (const Leg& leg : legs_) {
      if (along < leg.begin + leg.length) return leg.from + (along - leg.begin) * leg.way;
    }
    return end_;
  }

  [[nodiscard]] Place place_of(Vec2 point) const {
    double along = length_;
    double least = dot(point - end_, point - end_);
    for (const Leg& leg : legs_) {
      double gone = std::min(dot(point - leg.from, leg.way), leg.length);
      if (leg.begin > 0) gone = std::max(gone, 0.0);
      const Vec2 off = point - leg.from - gone * leg.way;
      if (dot(off, off) >= least) continue;
      least = dot(off, off);
      along = leg.begin + gone;
    }
    return {along, std::sqrt(least)};
  }

 private:
  struct Leg {
    Vec2 from;
    Vec2 way;
    double begin;
    double length;
  };

  std::vector<Leg> legs_;
  double length_ = 0;
  Vec2 end_;
};

}  // namespace ocellus
