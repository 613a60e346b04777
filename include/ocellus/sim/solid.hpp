#pragma once

#include <variant>

#include "ocellus/field/field.hpp"
#include "ocellus/sim/vec3.hpp"

namespace ocellus::sim {

/// All points within `radius` of a segment: a limb or a cable, or a ball if the ends are equal.
struct Capsule {
  Vec3 from;
  Vec3 to;
  float radius = 0;
};

/// An upright cylinder.
struct Drum {
  Vec3 base;
  float height = 0;
  float radius = 0;
};

/// An upright rectangle between two lower corners.
struct Panel {
  Vec3 from;
  Vec3 to;
  float height = 0;
};

/// A level rectangle, which reaches `half_width` to each side of a segment.
struct Card {
  Vec3 from;
  Vec3 to;
  float half_width = 0;
};

struct Material {
  Color color;
  Label label = kUnknown;
  float gloss = 0;     ///< The strength of highlights.
  bool glows = false;  ///< It gives out `color`, whatever the light.
};

inline constexpr int kNoObject = -1;

/// What everything on and around the field is made of.
struct Solid {
  std::variant<Capsule, Drum, Panel, Card> shape;
  Material material;
  int object = kNoObject;  ///< Solids with the same number are one object to be found.
};

}  // namespace ocellus::sim
