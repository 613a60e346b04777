#include <algorithm>
#include <limits>

#include "mirror_stages.hpp"
#include "roots.hpp"

namespace ocellus {
namespace {

/// A mirror is refused if the robot would fill more of its image's radius than this.
constexpr double kMostHidden = 2.0 / 3;

/// Positive if the ray passes over `corner`, and negative if under it.
double clearance(const SectionRay& ray, Vec2 corner) {
  return cross(corner - ray.from, ray.direction());
}

Result<> check_fit(const MirrorDesign& design) {
  const MirrorBrief& brief = design.brief;
  const double diameter = 2 * design.mirror.radii.back();
  if (diameter > *brief.robot_diameter + 1e-6) {
    return fail("too_wide",
                "the mirror would be {:.3f} m wide, on a robot of {:.3g} m; give a shorter "
                "--distance, a smaller --diameter or --fov-deg, or the right --robot-diameter",
                diameter, *brief.robot_diameter);
  }
  const double top = design.height + design.mirror.heights.back() + *brief.base;
  if (brief.robot_height && top > *brief.robot_height + 1e-6) {
    return fail(
        "too_tall",
        "the mirror's back would be {:.3f} m high, on a robot of {:.3g} m; lower --height or "
        "leave it out",
        top, *brief.robot_height);
  }
  if (diameter < 0.002 || *brief.sheet > diameter / 8) {
    return fail("too_small",
                "the mirror would be only {:.2f} mm wide, too small to make; give a longer "
                "--distance, a larger --diameter or a thinner --sheet",
                1000 * diameter);
  }
  return {};
}

/// Only a mirror that flares can be in the way of its own rays.
Result<> check_clear_of_itself(const MirrorDesign& design) {
  const ProfiledMirror& mirror = design.mirror;
  for (std::size_t i = 0; i < mirror.radii.size(); ++i) {
    const SectionRay ray = design.ray_from(mirror.radii[i]);
    for (std::size_t j = i + 1; j < mirror.radii.size(); ++j) {
      if (clearance(ray, {mirror.radii[j], design.height + mirror.heights[j]}) <= 0) continue;
      return fail(
          "blocked_by_mirror",
          "rays from {:.1f} mm off the axis would strike the mirror again; lower --view-deg "
          "or --top",
          1000 * mirror.radii[i]);
    }
  }
  return {};
}

/// The radius of the mirror within which its rays strike an upright cylinder with this corner.
double shadow_of(const MirrorDesign& design, Vec2 corner) {
  const auto passes = [&](double radius) { return clearance(design.ray_from(radius), corner); };
  if (passes(0) >= 0) return 0;
  const double outermost = std::min(design.mirror.radii.back(), corner.x);
  return rising_root(passes, 0, outermost).value_or(outermost);
}

Result<> find_hidden(MirrorDesign& design, const MirrorBrief& asked) {
  const MirrorBrief& brief = design.brief;
  const Vec2 lens_edge{*brief.camera_diameter / 2, design.lens_height()};
  const Vec2 body_edge{*brief.robot_diameter / 2, *brief.body_height};
  const bool camera = shadow_of(design, lens_edge) > shadow_of(design, body_edge);
  const Vec2 edge = camera ? lens_edge : body_edge;
  design.hidden_px = design.mirror.image_radius(design.mirror.at(shadow_of(design, edge)));

  const std::string code = camera ? "blocked_by_camera" : "blocked_by_robot";
  const std::string_view what = camera ? "camera" : "robot's body";
  const std::string_view remedy = camera ? "give a longer --distance or a smaller --camera-diameter"
                                         : "raise the mirror or lower --body-height";
  const double share = design.hidden_px / design.mirror.rim_px();
  if (share > kMostHidden || edge.y >= design.height) {
    return fail(code,
                "the {} would fill {:.0f}% of the image's radius; {}, or ask for a wider view",
                what, 100 * share, remedy);
  }
  if (asked.near > 0 && share > 0) {
    // The margin allows for the tip sinking as the mirror gets deeper.
    const double nearest = 1.03 * edge.x * design.height / (design.height - edge.y);
    return fail(code, "the {} hides the floor at {:g} m; give --near {:.3f} or more, or {}", what,
                *asked.near, nearest, remedy);
  }
  return {};
}

/// Traces rays halfway between the profile's points, where it is least exact.
void measure(MirrorDesign& design) {
  const ProfiledMirror& mirror = design.mirror;
  design.gain = {std::numeric_limits<double>::max(), 0};
  for (std::size_t i = 1; i < mirror.radii.size(); ++i) {
    const auto view = [&](std::size_t j) { return design.ray_from(mirror.radii[j]).view; };
    const auto lens = [&](std::size_t j) {
      return std::atan2(mirror.radii[j], mirror.distance + mirror.heights[j]);
    };
    const double gain = (view(i) - view(i - 1)) / (lens(i) - lens(i - 1));
    design.gain = {std::min(design.gain[0], gain), std::max(design.gain[1], gain)};

    const double radius = (mirror.radii[i - 1] + mirror.radii[i]) / 2;
    const double pixel = mirror.image_radius(mirror.at(radius));
    for (const Band& band : design.bands) {
      if (pixel < band.inner_px || pixel > band.outer_px) continue;
      const double rings = design.sensor.index_at(pixel) - design.sensor.index_at(band.inner_px);
      const double miss = quantity_along(design.ray_from(radius), band, design.lens_height()) -
                          band.from - rings * design.resolution_in(band);
      design.law_error = std::max(design.law_error, std::abs(miss) / (band.to - band.from));
    }
  }
}

void add_notes(MirrorDesign& design) {
  if (design.brief.constant_gain && design.gain[1] > 1.005 * design.gain[0]) {
    design.notes.push_back(
        {"uneven_gain",
         fmt::format("the gain runs from {:.2f} to {:.2f}: it is constant only if --view-deg is "
                     "three times the angle at which the lens sees the rim; the family 'angular' "
                     "has no such limit",
                     design.gain[1], design.gain[0])});
  }
  if (!design.single_viewpoint.reaches_rim) {
    design.notes.push_back({"short_approximation",
                            "the single-viewpoint model has no rays for the outermost pixels; use "
                            "the profile, which is exact"});
  }
}

}  // namespace

std::optional<double> where_concave(const ProfiledMirror& mirror) {
  const auto falls = std::ranges::adjacent_find(mirror.slopes, std::greater{});
  if (falls == mirror.slopes.end()) return std::nullopt;
  return mirror.radii[falls - mirror.slopes.begin()];
}

Result<> inspect(MirrorDesign& design, const MirrorBrief& asked) {
  return check_fit(design)
      .and_then([&] { return check_clear_of_itself(design); })
      .and_then([&] { return find_hidden(design, asked); })
      .map([&] {
        measure(design);
        design.single_viewpoint = fit_single_viewpoint(
            design.mirror, design.hidden_px, *design.brief.fit_from, *design.brief.fit_to);
        add_notes(design);
      });
}

}  // namespace ocellus
