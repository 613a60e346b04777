#include <algorithm>

#include "light_groups.hpp"
#include "stages.hpp"

namespace ocellus {
namespace {

// What one frame shows of the light.
struct Metering {
  std::optional<LogColor> floor;
  double floor_share = 0;  // Of the frame.
  LogColor whole;          // Of the part of the frame that a change of view moves least.
};

// The mean of the colours between two shares of the way from the darkest to the brightest.
LogColor mean_between(std::span<const Rgb> sorted, double from, double to) {
  const auto part = sorted.subspan(static_cast<std::size_t>(from * sorted.size()),
                                   static_cast<std::size_t>((to - from) * sorted.size()));
  LogColor sum;
  for (const Rgb color : part) sum = sum + log_of(color);
  return 1.0F / part.size() * sum;
}

Metering meter(const Survey& survey, const Sketch& sketch) {
  constexpr double kLeastFloor = 0.02;
  const int stride = 2 * survey.cell_size;
  std::vector<Rgb> floor;
  std::vector<Rgb> all;
  for (int y = stride / 2; y < survey.size.height; y += stride) {
    const auto [begin, end] = sketch.outline.row_span(y, 0);
    for (int x = stride / 2; x < survey.size.width; x += stride) {
      all.push_back(sketch.frame->smooth(x, y));
      if (x >= begin && x < end && sketch.labels(x, y) == survey.floor()) {
        floor.push_back(all.back());
      }
    }
  }
  const auto brightness = [](Rgb color) { return color.r + color.g + color.b; };
  std::ranges::sort(floor, {}, brightness);
  std::ranges::sort(all, {}, brightness);

  Metering metering{.floor_share = 1.0 * floor.size() / all.size(),
                    .whole = mean_between(all, 0.8, 0.98)};
  // A forward camera's darker parts come and go with the walls.
  if (survey.view != View::kForward) {
    metering.whole = 0.2F * metering.whole + 0.8F * mean_between(all, 0.1, 0.9);
  }
  if (survey.view == View::kOverhead) {
    // Every frame shows the same things, and a black floor is only partly found under each light.
    metering.floor = metering.whole;
  } else if (metering.floor_share > kLeastFloor) {
    metering.floor = mean_between(floor, 0.1, 0.9);
  }
  return metering;
}

// The share of some frames that has a colour.
double share_with(LogColor color, const Survey& survey, std::span<const int> frames) {
  const int stride = 2 * survey.cell_size;
  double places = 0;
  double alike = 0;
  for (const int i : frames) {
    for (int y = stride / 2; y < survey.size.height; y += stride) {
      for (int x = stride / 2; x < survey.size.width; x += stride, ++places) {
        const LogColor off = log_of(survey.sketches[i].frame->smooth(x, y)) - color;
        if (std::abs(off.brightness()) < 0.25F && off.cast() < 0.15F) ++alike;
      }
    }
  }
  return alike / places;
}

// A lamp that has tinted the floor has tinted the rest of the frame too. A robot in the way has
// not.
bool is_tinted_throughout(const Metering& from, const Metering& to) {
  const LogColor floor = shift_between(*from.floor, *to.floor);
  return (floor - (to.whole - from.whole)).cast() < std::max(0.2F, 0.75F * floor.cast());
}

// Under a strong tint the floor is not recognised beside the other frames' floor, so frames that
// show little of it are searched by themselves.
void meter_lost_frames(const Survey& survey, std::span<Metering> meterings) {
  constexpr double kLittle = 0.3;
  constexpr double kLeastLikeness = 0.05;
  const Metering plainest = std::ranges::max(meterings, {}, &Metering::floor_share);
  const double most = plainest.floor_share;
  std::vector<int> lost;
  std::vector<int> others;
  for (int i = 0; i < std::ssize(meterings); ++i) {
    (meterings[i].floor_share < kLittle * most ? lost : others).push_back(i);
  }
  if (lost.empty() || !plainest.floor) return;
  Survey alone = survey.restarted_on(lost);
  const double likeness = find_ground(alone);
  // A robot that faces a wall shows no floor either, but a wall has no lines.
  if (likeness < kLeastLikeness * most || !alone.typical[alone.line()]) return;
  std::vector<std::pair<int, Metering>> found;
  for (std::size_t i = 0; i < lost.size(); ++i) {
    const Metering again = meter(alone, alone.sketches[i]);
    // A paint that the other frames show too is a wall or a goal, under the same light.
    if (again.floor && again.floor_share >= kLittle * most &&
        share_with(*again.floor, survey, others) < kLittle * again.floor_share / 2) {
      found.emplace_back(lost[i], again);
    }
  }
  // They all show one paint, so most of them speak for a frame whose hall has an odd colour.
  const auto is_tinted = [&](const auto& each) {
    return is_tinted_throughout(plainest, each.second);
  };
  const bool mostly = 2 * std::ranges::count_if(found, is_tinted) > std::ssize(found);
  for (const auto& each : found) {
    if (mostly || is_tinted(each)) meterings[each.first] = each.second;
  }
}

// The floor is known paint, and gives the tint. Its brightness varies from place to place, so the
// whole frame has a say in that: most of all in a mirror, which always shows the same hall.
FrameLight reading_of(const Metering& frame, View view) {
  const float say = view == View::kMirror ? 0.7F : 0.2F;
  const float excess = frame.floor->brightness() - frame.whole.brightness();
  return {*frame.floor - say * LogColor{excess, excess, excess}, *frame.floor, excess};
}

}  // namespace

std::vector<SortedLight> sort_by_light(const Survey& survey) {
  std::vector<Metering> meterings;
  meterings.reserve(survey.sketches.size());
  for (const Sketch& sketch : survey.sketches) meterings.push_back(meter(survey, sketch));
  if (survey.view != View::kOverhead) meter_lost_frames(survey, meterings);

  // The strip of floor before a wall or a robot lies in its shadow.
  const double most = std::ranges::max(meterings, {}, &Metering::floor_share).floor_share;
  const double least_share = survey.view == View::kForward ? 0.45 * most : 0;
  std::vector<FrameLight> readings;
  std::vector<int> frame_of;
  for (int i = 0; const Metering& metering : meterings) {
    if (metering.floor && metering.floor_share >= least_share) {
      readings.push_back(reading_of(metering, survey.view));
      frame_of.push_back(i);
    }
    ++i;
  }
  const std::vector<std::vector<int>> groups = group_readings(readings, survey.view, survey.moved);
  if (groups.size() < 2) return {};

  // Strays, and frames with no floor, go to the light that they are most like.
  std::vector<SortedLight> lights;
  std::vector<LogColor> wholes;
  for (const std::vector<int>& group : groups) {
    lights.push_back({.level = mean_level(readings, group)});
    LogColor sum;
    for (const int i : group) sum = sum + meterings[frame_of[i]].whole;
    wholes.push_back(1.0F / group.size() * sum);
  }
  for (int i = 0; const Metering& frame : meterings) {
    const auto away = [&](const SortedLight& light) {
      return size_of(frame.floor ? reading_of(frame, survey.view).level - light.level
                                 : frame.whole - wholes[&light - lights.data()]);
    };
    std::ranges::min_element(lights, {}, away)->frames.push_back(i++);
  }
  std::erase_if(lights, [](const SortedLight& light) { return light.frames.empty(); });
  std::ranges::sort(lights, std::greater(), [](const auto& light) { return light.frames.back(); });
  // A channel in which the floor is nearly black says little of the light.
  const LogColor first = lights.front().level;
  for (SortedLight& light : lights) light.level = first + shift_between(first, light.level);
  return lights;
}

}  // namespace ocellus
