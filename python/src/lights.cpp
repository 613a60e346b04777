#include <algorithm>

#include "bindings.hpp"
#include "ocellus/vision/scene.hpp"

namespace ocellus::python {
namespace {

struct Light {
  std::vector<std::pair<std::string, Rgb>> colors;
  std::vector<int> frames;
  std::vector<std::string> unseen;
};

}  // namespace

py::list lights_of(const NotedProfile& noted) {
  const Profile& profile = noted.profile;
  py::list lights;
  for (int i = 0; profile.has_colors() && i < profile.palette_count(); ++i) {
    const CalibratedLight told = noted.lights.empty() ? CalibratedLight{} : noted.lights[i];
    Light light{.frames = told.frames};
    for (const FieldColor& named : profile.field.colors) {
      const Label label = *profile.field.label_of(named.name);
      const LearnedColor* color = profile.palette_at(i).find(label);
      if (color != nullptr) light.colors.emplace_back(named.name, color->typical);
      if (color == nullptr || std::ranges::count(told.unseen, label) > 0) {
        light.unseen.push_back(named.name);
      }
    }
    lights.append(std::move(light));
  }
  return lights;
}

void bind_lights(py::module_& module) {
  const auto colors = [](const Light& self) {
    py::dict by_name;
    for (const auto& [name, color] : self.colors) {
      by_name[py::str(name)] = py::make_tuple(color.r, color.g, color.b);
    }
    return by_name;
  };
  py::class_<Light> light(module, "Light", "One of the lights that a profile has colours for.");
  light.def_property_readonly("colors", colors, "Each class's typical (red, green, blue).")
      .def_readonly("frames", &Light::frames, "The frames that calibrate() put under it.")
      .def_readonly("unseen", &Light::unseen, "The classes that it has yet to see.");
  show_attributes(light, {"frames", "unseen"});

  py::class_<FlickerDiagnosis> flicker(module, "Flicker", "Lamps that pulse with the mains.");
  flicker.def_readonly("depth", &FlickerDiagnosis::depth)
      .def_readonly("exposure", &FlickerDiagnosis::exposure, "The seconds that would cure it.");
  show_attributes(flicker, {"depth", "exposure"});

  using Self = const LightState&;
  py::class_<LightState> state(module, "LightState", "How the colours in use stand to the light.");
  state.def_property_readonly("status", [](Self self) { return name_of(self.status); })
      .def_readonly("palette", &LightState::palette, "An index into Vision.profile().lights.")
      .def_property_readonly("flicker", [](Self self) { return self.flicker; });
  show_attributes(state, {"status", "palette", "flicker"});
}

}  // namespace ocellus::python
