#pragma once

#include <vector>

#include "chance.hpp"
#include "ocellus/field/field.hpp"

namespace ocellus::sim {

/// The paint that a well-adjusted camera shows with this hue (in degrees), saturation and value.
[[nodiscard]] Color paint_of(double hue, double saturation, double value);

/// A strong colour of any hue.
[[nodiscard]] Color draw_vivid(Chance& chance);

/// A nearly grey colour.
[[nodiscard]] Color draw_drab(Chance& chance, double least_value, double most_value);

[[nodiscard]] Color draw_skin(Chance& chance);

/// A paint for each label: near its word, or for `any`, unlike all the others.
[[nodiscard]] std::vector<Color> draw_paints(const Field& field, Chance& chance);

}  // namespace ocellus::sim
