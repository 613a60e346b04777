#include "ocellus/optics/mirror_design.hpp"

#include <algorithm>

#include "mirror_stages.hpp"

namespace ocellus {
namespace {

using enum MirrorFamily;

/// Added to the view, since no mirror hangs quite straight.
constexpr double kTiltMargin = 3 * kRadiansPerDegree;

/// In mirror heights. Beyond it, a tilt of one degree changes the range by over a quarter.
constexpr double kFurthestFloor = 15;

void by_default(std::optional<double>& setting, double value) { setting = setting.value_or(value); }

double in_millimetres(double metres) { return std::round(1000 * metres) / 1000; }

void complete_view(MirrorBrief& brief, double height) {
  const League& league = brief.league;
  const double over_walls = std::atan2(league.tallest - height, league.floor.x / 4);
  if (!brief.top && brief.family != kHorizontal) {
    by_default(brief.view, std::numbers::pi / 2 + std::max(0.0, over_walls) + kTiltMargin);
  }
  if (brief.family == kSphere || brief.family == kHyperboloid) return;

  // The walls stand around a robot at about half the diagonal.
  const double across = norm(league.floor) / (brief.family == kHorizontal ? 1 : 2);
  const bool scales_floor = brief.family == kHorizontal || brief.family == kCombined;
  by_default(brief.range,
             in_millimetres(scales_floor ? std::min(across, kFurthestFloor * height) : across));
  if (brief.family != kVertical) by_default(brief.near, 0);
  if (brief.family == kVertical && !brief.bottom) {
    const double clearance = std::max(height - *brief.body_height, height / 3);
    by_default(brief.near, in_millimetres(0.55 * *brief.robot_diameter * height / clearance));
  }
  if (brief.family == kCombined) {
    const double floor = *brief.range - *brief.near;
    by_default(
        brief.middle,
        in_millimetres(*brief.near + std::min(floor / 2, std::sqrt(height * std::abs(floor)))));
  }
}

/// Fills in all that does not depend on the mirror's shape.
MirrorBrief completed(MirrorBrief brief) {
  by_default(brief.robot_diameter, brief.league.robot_diameter);
  if (!brief.height) by_default(brief.robot_height, brief.league.robot_height);
  const double height = brief.height ? *brief.height : *brief.robot_height;
  by_default(brief.body_height, height / 3);
  by_default(brief.fov, 48 * kRadiansPerDegree);
  by_default(brief.camera_diameter, 0.014);
  if (brief.log_polar) by_default(brief.fovea, 0.4);
  if (!brief.diameter) by_default(brief.distance, std::min(*brief.robot_diameter / 4, height / 3));
  by_default(brief.base, 0.003);
  by_default(brief.sheet, 0);
  by_default(brief.fit_from, std::min(*brief.robot_diameter, brief.fit_to.value_or(1e3)));
  by_default(brief.fit_to, std::max(norm(brief.league.floor), *brief.fit_from));
  complete_view(brief, height);
  return brief;
}

SensorRings sensor_for(const MirrorBrief& brief, double radius_px) {
  if (!brief.log_polar) return {radius_px, radius_px};
  return {*brief.fovea * radius_px, *brief.log_polar / (1 - std::log(*brief.fovea))};
}

/// The mirror's size, place and shape depend on one another, so they are settled in rounds.
Result<MirrorDesign> shaped(const MirrorBrief& brief) {
  const double frame_px = std::min(brief.size.width, brief.size.height) / 2.0;
  MirrorDesign design{.brief = brief, .sensor = sensor_for(brief, frame_px)};
  ProfiledMirror& mirror = design.mirror;
  mirror.focal = frame_px / std::tan(*brief.fov / 2);
  mirror.centre = {(brief.size.width - 1) / 2.0, (brief.size.height - 1) / 2.0};

  ProfilePoint rim{brief.diameter ? *brief.diameter / 2
                                  : *brief.distance * frame_px / mirror.focal};
  double depth = 0;  // For each metre of the rim's radius.
  for (int round = 0; round < 60; ++round) {
    mirror.distance = brief.distance.value_or(rim.radius * (mirror.focal / frame_px - depth));
    const double rim_px = brief.diameter ? std::min(frame_px, mirror.image_radius(rim)) : frame_px;
    design.height = brief.height ? *brief.height : *brief.robot_height - *brief.base - rim.height;
    if (design.lens_height() <= 0) {
      return fail("too_tall",
                  "the lens would be under the floor, {:.3f} m below a tip that is {:.3f} m high; "
                  "give a shorter --distance, a smaller --diameter, or more --robot-height or "
                  "--height",
                  mirror.distance, design.height);
    }
    if (const Result<> done = shape_profile(design, rim, rim_px); !done) return fail(done.error());

    const ProfilePoint before = rim;
    depth = mirror.heights.back() / mirror.radii.back();
    rim.radius = brief.diameter ? *brief.diameter / 2 : mirror.radii.back();
    rim.height = depth * rim.radius;
    if (std::hypot(rim.radius - before.radius, rim.height - before.height) < 1e-10) break;
  }
  if (mirror.radii.back() < rim.radius * (1 - 1e-6)) {
    return fail(
        "out_of_view",
        "the rim would be out of the lens's view, which takes in a mirror only {:.4f} m wide "
        "at that distance; lower --diameter, raise --fov-deg, or leave out --distance",
        2 * mirror.radii.back());
  }
  return design;
}

/// The setting that gives way when a family's mirror would not be convex, and in which direction.
struct Give {
  std::string_view option;
  std::optional<double> MirrorBrief::* member;
  double factor;
};

std::optional<Give> give_of(const MirrorBrief& brief) {
  if (brief.family == kHorizontal) return Give{"--range", &MirrorBrief::range, 0.96};
  if (brief.family == kCombined) return Give{"--middle", &MirrorBrief::middle, 0.96};
  if (brief.family == kVertical && brief.near) return Give{"--near", &MirrorBrief::near, 1.04};
  return std::nullopt;
}

/// The first convex mirror as a setting gives way. It stops short of the robot's own surroundings,
/// and of looking over most of the floor.
std::optional<MirrorDesign> first_convex(MirrorBrief brief, const std::optional<Give>& give) {
  for (Result<MirrorDesign> design = shaped(brief); design; design = shaped(brief)) {
    if (!where_concave(design->mirror)) return std::move(*design);
    if (!give) break;
    const double before = *(brief.*give->member);
    const double after = in_millimetres(before * give->factor);
    const bool far_enough =
        give->factor < 1 ? after < 1.5 * *brief.robot_diameter : after > 2 * design->height;
    if (far_enough || after == before) break;
    brief.*give->member = after;
  }
  return std::nullopt;
}

/// A smaller mirror at the same distance uses only the middle of the frame, like a narrower lens.
std::optional<MirrorDesign> first_smaller_convex(const MirrorDesign& full,
                                                 const std::optional<Give>& give) {
  MirrorBrief brief = full.brief;
  brief.distance = full.mirror.distance;
  for (int tenths = 9; tenths >= 3; --tenths) {
    brief.diameter = in_millimetres(2 * full.mirror.radii.back() * tenths / 10);
    if (std::optional<MirrorDesign> design = first_convex(brief, give)) {
      design->notes.push_back(
          {"small_image",
           fmt::format("to stay convex, the mirror fills only {:.0f}% of the frame; a "
                       "narrower lens (--fov-deg) would waste fewer pixels",
                       100 * design->mirror.rim_px() / full.mirror.rim_px())});
      return design;
    }
  }
  return std::nullopt;
}

/// Only settings that the brief left out may change.
Result<MirrorDesign> made_convex(MirrorDesign design, const MirrorBrief& asked) {
  const std::optional<double> flare = where_concave(design.mirror);
  if (!flare || asked.allow_concave) return design;

  const std::optional<Give> give = give_of(design.brief);
  const bool may_give = give && !(asked.*give->member);
  std::optional<MirrorDesign> convex = first_convex(design.brief, give);
  if (!convex && may_give && !asked.diameter) convex = first_smaller_convex(design, give);
  if (convex && may_give) {
    if (asked.family == kHorizontal) {
      convex->notes.push_back(
          {"short_range",
           fmt::format("a convex mirror keeps the floor to scale only to {:g} m from this height "
                       "with this lens; to see further, design 'combined' or add --allow-concave",
                       *convex->brief.range)});
    }
    return std::move(*convex);
  }
  return fail(
      "not_convex",
      "the mirror would not be convex from {:.1f} mm off its axis, where its view is to turn "
      "more slowly than the lens's own; {}use a narrower lens (--fov-deg), or accept that "
      "shape with --allow-concave",
      1000 * *flare,
      convex ? fmt::format("give {} {:g}, ", give->option, *(convex->brief.*give->member)) : "");
}

}  // namespace

Result<MirrorDesign> design_mirror(const MirrorBrief& brief) {
  return check_brief(brief)
      .and_then([&] { return shaped(completed(brief)); })
      .and_then([&](MirrorDesign design) { return made_convex(std::move(design), brief); })
      .and_then([&](MirrorDesign design) {
        return inspect(design, brief).map([&] { return std::move(design); });
      });
}

}  // namespace ocellus
