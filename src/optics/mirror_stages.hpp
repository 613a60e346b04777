#pragma once

#include "ocellus/optics/mirror_design.hpp"

// The steps of `design_mirror`.
namespace ocellus {

/// Gives a mirror, whose distance, height and sensor are set, the profile that its brief asks for.
/// `rim` is where its rim is expected, and `rim_px` where that is to show.
[[nodiscard]] Result<> shape_profile(MirrorDesign& design, ProfilePoint rim, double rim_px);

/// A band's quantity where a ray meets its floor, wall or sphere.
[[nodiscard]] double quantity_along(const SectionRay& ray, const Band& band, double lens_height);

/// The radius from which the profile's slope falls, if it ever does.
[[nodiscard]] std::optional<double> where_concave(const ProfiledMirror& mirror);

/// Checks that the mirror fits the robot and can see out, and fills in its figures. `asked` is the
/// brief as it was given.
[[nodiscard]] Result<> inspect(MirrorDesign& design, const MirrorBrief& asked);

}  // namespace ocellus
