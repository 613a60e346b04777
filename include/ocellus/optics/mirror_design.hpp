#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "ocellus/optics/mirror_brief.hpp"
#include "ocellus/optics/profiled_mirror.hpp"
#include "ocellus/optics/single_viewpoint.hpp"

// Mirrors after Gaspar, Winters, Grossmann and Santos-Victor, "Toward Robot Perception through
// Omnidirectional Vision" (2007).

namespace ocellus {

/// How a sensor's rings of pixels lie along the radius. They are even in the fovea, which is all of
/// an ordinary sensor. Beyond it, each is wider than the one before by the same factor.
struct SensorRings {
  double fovea_px = 1;
  double in_fovea = 1;  ///< How many rings it has.

  [[nodiscard]] double index_at(double radius_px) const {
    const double foveas = radius_px / fovea_px;
    return in_fovea * (foveas <= 1 ? foveas : 1 + std::log(foveas));
  }
  [[nodiscard]] double radius_of(double index) const {
    const double foveas = index / in_fovea;
    return fovea_px * (foveas <= 1 ? foveas : std::exp(foveas - 1));
  }
  [[nodiscard]] double width_at(double radius_px) const {
    return std::max(fovea_px, radius_px) / in_fovea;
  }
};

/// A ray in a plane through the axis: x leads away from the axis, and y up from the floor.
struct SectionRay {
  Vec2 from;
  double view = 0;  ///< From straight down.

  [[nodiscard]] Vec2 direction() const { return {std::sin(view), -std::cos(view)}; }
};

/// A band of the image in which one quantity grows by the same amount with each ring of pixels.
struct Band {
  enum class Law {
    kFloor,  ///< The distance along the floor.
    kWall,   ///< The height on a round wall, `range` from the axis.
    kAngle,  ///< The angle from straight down, on a sphere of radius `range` around the lens.
  };

  Law law = Law::kFloor;
  double range = 0;
  double from = 0;  ///< The quantity at the inner edge.
  double to = 0;
  double inner_px = 0;
  double outer_px = 0;
};

/// A surface whose height above the lens, at radius t, is `centre - sqrt(a^2 - t^2)` for a sphere
/// and `centre + a / b * sqrt(b^2 + t^2)` for a hyperboloid.
struct Conic {
  double centre = 0;
  double a = 0;
  double b = 0;
};

struct MirrorDesign {
  MirrorBrief brief;  ///< With the settings that were left out, as they were chosen.
  ProfiledMirror mirror;
  double height = 0;  ///< Of the tip above the floor.
  SensorRings sensor;
  std::optional<Conic> conic;  ///< It has either this or bands.
  std::vector<Band> bands;

  double hidden_px = 0;  ///< The image radius within which the robot sees itself.
  double law_error = 0;  ///< The worst miss of a traced ray, as a share of its band's span.
  /// Degrees of view for each degree at the lens, at least and at most. A convex mirror has over 1.
  std::array<double, 2> gain{};
  SingleViewpoint single_viewpoint;
  std::vector<Problem> notes;

  [[nodiscard]] double lens_height() const { return height - mirror.distance; }

  /// The ray that leaves the profile at `radius` metres.
  [[nodiscard]] SectionRay ray_from(double radius) const;

  /// The quantity for each ring of pixels.
  [[nodiscard]] double resolution_in(const Band& band) const {
    return (band.to - band.from) /
           (sensor.index_at(band.outer_px) - sensor.index_at(band.inner_px));
  }
};

/// Fails, naming the cause and what to change, if the mirror would not be convex, would not fit the
/// robot or the frame, or would have its view blocked.
[[nodiscard]] Result<MirrorDesign> design_mirror(const MirrorBrief& brief);

/// Where a ray meets the floor, if it does.
[[nodiscard]] std::optional<double> floor_range(const SectionRay& ray);

/// How much floor one pixel covers, in metres.
struct FloorResolution {
  double range = 0;
  double radius_px = 0;
  double along = 0;  ///< The line of sight.
  double across = 0;
};

/// Nothing where the floor is hidden or out of view.
[[nodiscard]] std::optional<FloorResolution> floor_resolution(const MirrorDesign& design,
                                                              double range);

/// The nearest floor in view, and the furthest up to the field's diagonal; nothing if none shows.
[[nodiscard]] std::optional<std::array<double, 2>> floor_in_view(const MirrorDesign& design);

/// Half of the section of the solid to make, as radius and depth behind the mirror's tip. It runs
/// from the axis to the rim, along the base's edge, and back to the axis.
[[nodiscard]] std::vector<Vec2> solid_outline(const MirrorDesign& design);

}  // namespace ocellus
