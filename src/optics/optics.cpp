#include "ocellus/optics/optics.hpp"

namespace ocellus {

std::optional<Ray> ray_of(const Optics& optics, Vec2 pixel) {
  return std::visit([&](const auto& model) { return model.ray(pixel); }, optics);
}

std::optional<Vec2> pixel_of(const Optics& optics, Vec3 point) {
  return std::visit([&](const auto& model) { return model.pixel(point); }, optics);
}

std::string_view name_of(const Optics& optics) {
  return std::visit([]<class Model>(const Model&) { return Model::kName; }, optics);
}

}  // namespace ocellus
