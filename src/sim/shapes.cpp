#include "shapes.hpp"

namespace ocellus::sim {
namespace {

Capsule hull(const Capsule& capsule) { return capsule; }

Capsule hull(const Drum& drum) {
  return {drum.base, drum.base + Vec3{0, 0, drum.height}, drum.radius};
}

Capsule hull(const Panel& panel) {
  const Vec3 up{0, 0, panel.height / 2};
  return {panel.from + up, panel.to + up, up.z};
}

Capsule hull(const Card& card) { return {card.from, card.to, card.half_width}; }

}  // namespace

Capsule hull_of(const Solid& solid) {
  return std::visit([](const auto& shape) { return hull(shape); }, solid.shape);
}

Solid placed(Solid solid, const Pose& pose, float lift) {
  const Vec2 heading = towards(pose.heading);
  const auto move = [&](Vec3& point) {
    point = above(pose.position, lift) + turned(point, heading);
  };
  std::visit(
      [&](auto& shape) {
        if constexpr (requires { shape.base; }) {
          move(shape.base);
        } else {
          move(shape.from);
          move(shape.to);
        }
      },
      solid.shape);
  return solid;
}

}  // namespace ocellus::sim
