#pragma once

#include <optional>
#include <string_view>
#include <variant>

#include "ocellus/optics/free_form.hpp"
#include "ocellus/optics/lenses.hpp"
#include "ocellus/optics/profiled_mirror.hpp"

namespace ocellus {

/// What a lens or a mirror does to light, in the optical frame: x leads to the image's right, y
/// down it, and z along the axis towards the scene. Through a mirror that frame is left-handed.
/// Every model holds past 90 degrees from the axis, if its formula does.
using Optics = std::variant<Pinhole, Fisheye, Unified, ExtendedUnified, DoubleSphere, Polynomial,
                            ProfiledMirror, FreeForm>;

/// What a pixel sees; nothing where the model does not hold.
[[nodiscard]] std::optional<Ray> ray_of(const Optics& optics, Vec2 pixel);

/// Where a point shows, which may be outside the frame; nothing where the model does not hold.
[[nodiscard]] std::optional<Vec2> pixel_of(const Optics& optics, Vec3 point);

/// `pinhole`, `unified`, `free-form` and so on.
[[nodiscard]] std::string_view name_of(const Optics& optics);

}  // namespace ocellus
