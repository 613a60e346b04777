#pragma once

#include <concepts>
#include <type_traits>

#include "ocellus/core/result.hpp"
#include "ocellus/optics/optics.hpp"

namespace ocellus {

/// Calls `visit(name, member)` for each parameter of a model, so that reading, writing and checking
/// share one list. A member is a number, a `Vec2`, a list of numbers or a list of such lists.
template <class Model, class Visit>
void for_each_parameter(Model& model, const Visit& visit) {
  if constexpr (requires { model.intrinsics; }) {
    visit("fx", model.intrinsics.fx);
    visit("fy", model.intrinsics.fy);
    visit("centre", model.intrinsics.centre);
    visit("skew", model.intrinsics.skew);
  }
  if constexpr (requires { model.xi; }) visit("xi", model.xi);
  if constexpr (requires { model.alpha; }) visit("alpha", model.alpha);
  if constexpr (requires { model.beta; }) visit("beta", model.beta);
  if constexpr (requires { model.distortion; }) visit("distortion", model.distortion);
  if constexpr (requires { model.depth; }) visit("depth", model.depth);
  if constexpr (std::same_as<std::remove_const_t<Model>, ProfiledMirror>) {
    visit("focal", model.focal);
    visit("centre", model.centre);
    visit("distance", model.distance);
    visit("radii", model.radii);
    visit("heights", model.heights);
    visit("slopes", model.slopes);
  }
  if constexpr (std::same_as<std::remove_const_t<Model>, FreeForm>) {
    visit("centre", model.centre);
    visit("radius", model.radius);
    visit("angles", model.angles);
    visit("lift", model.lift);
    visit("swing", model.swing);
  }
}

/// The pixel on the optical axis.
[[nodiscard]] Vec2 centre_of(const Optics& optics);

/// Shifts all that the optics show, and magnifies it about their centre.
void move_in_image(Optics& optics, Vec2 shift, double zoom);

/// Refuses parameters that describe no camera, with a message that starts with the parameter's
/// name. Optics that pass give finite rays and pixels, or none.
[[nodiscard]] Result<> check_optics(const Optics& optics);

}  // namespace ocellus
