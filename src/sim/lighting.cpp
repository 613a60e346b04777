#include "ocellus/sim/lighting.hpp"

namespace ocellus::sim {

Color color_of_temperature(double kelvin) {
  // Planck's law at the peaks of a sensor's three filters; 14,388 µm K is its second constant.
  const auto relative = [&](double micrometres) {
    return static_cast<float>(std::expm1(14388 / (micrometres * 6500)) /
                              std::expm1(14388 / (micrometres * kelvin)));
  };
  return (1 / relative(0.54)) * Color{relative(0.60), relative(0.54), relative(0.46)};
}

Lighting scaled(Lighting lighting, Color factor) {
  for (Lamp& lamp : lighting.lamps) lamp.power = factor * lamp.power;
  lighting.ambient = factor * lighting.ambient;
  return lighting;
}

Color light_on(const Lighting& lighting, Vec3 point, Vec3 normal) {
  Color light = lighting.ambient;
  for (const Lamp& lamp : lighting.lamps) light += light_from(lamp, point, normal);
  return light;
}

}  // namespace ocellus::sim
