#include <fmt/format.h>

#include <list>
#include <map>

#include "bindings.hpp"
#include "ocellus/formats/names.hpp"
#include "ocellus/formats/text.hpp"
#include "workers.hpp"

namespace ocellus::python {
namespace {

using namespace py::literals;

Result<LightMethod> light_method_named(const std::string& name) {
  for (const auto& [word, method] : kLightMethodNames) {
    if (word == ascii_lower(name)) return method;
  }
  return fail("bad_option", "light_method must be 'floor', 'published' or 'off', not '{}'", name);
}

void bind_localisation(py::module_& module) {
  using Self = const Localisation&;
  const auto candidates = [](Self self) {
    py::list poses;
    for (const Pose& pose : self.candidates) poses.append(as_tuple(pose));
    return poses;
  };
  py::class_<Localisation> type(module, "Localisation", "How sure a scene's pose is.");
  type.def_property_readonly("status", [](Self self) { return name_of(self.status); })
      .def_readonly("position_error", &Localisation::position_error)
      .def_readonly("heading_error", &Localisation::heading_error)
      .def_readonly("support", &Localisation::support)
      .def_property_readonly("candidates", candidates, "While ambiguous, the poses that fit.");
  show_attributes(type, {"status", "position_error", "heading_error"});
}

void bind_scene(py::module_& module) {
  using Found = const OwnedObject&;
  py::class_<OwnedObject> object(module, "Object",
                                 "A ball, a landmark or an obstacle that is in view.");
  object.def_readonly("kind", &OwnedObject::kind)
      .def_readonly("camera", &OwnedObject::camera, "The one whose frame has its pixel and box.")
      .def_property_readonly("pixel", [](Found self) { return as_tuple(self.seen.pixel); })
      .def_property_readonly("box", [](Found self) { return as_tuple(self.seen.box); })
      .def_property_readonly("position", [](Found self) { return as_tuple(self.seen.position); })
      .def_property_readonly("position_error",
                             [](Found self) {
                               return self.seen.position ? std::optional(self.seen.position_error)
                                                         : std::nullopt;
                             })
      .def_property_readonly("confidence", [](Found self) { return self.seen.confidence; })
      .def_property_readonly("id", [](Found self) { return self.seen.id; })
      .def_property_readonly("heading", [](Found self) { return self.seen.heading; })
      .def_property_readonly("track", [](Found self) { return self.seen.track; });
  show_attributes(object, {"kind", "pixel", "confidence"});

  py::class_<LabelImage>(module, "_Labels", py::buffer_protocol())
      .def_buffer([](LabelImage& labels) {
        return py::buffer_info(labels.row(0), {labels.height(), labels.width()},
                               {labels.width(), 1});
      });

  py::class_<OwnedScene> scene(module, "Scene", "What one frame shows.");
  scene.def_readonly("time", &OwnedScene::time)
      .def_readonly("events", &OwnedScene::events)
      .def_property_readonly("objects", [](const OwnedScene& self) { return self.objects; })
      .def_readonly("light", &OwnedScene::light)
      .def_readonly("localisation", &OwnedScene::localisation)
      .def_property_readonly(
          "pose", [](const OwnedScene& self) { return as_tuple(self.localisation.pose); })
      .def_property_readonly(
          "labels",
          [](const py::object& self) -> py::object {
            std::optional<LabelImage>& labels = self.cast<OwnedScene&>().labels;
            if (!labels) return py::none();
            return py::module_::import("numpy").attr("asarray")(
                py::cast(*labels, py::return_value_policy::reference_internal, self));
          },
          "Each pixel's index into Profile.classes, if process() was asked for it.");
  show_attributes(scene, {"objects", "pose", "events"});
}

template <class Shared>
std::unique_ptr<Shared> create(const NotedProfile& noted, int threads, bool stills,
                               const std::string& light_method, bool live) {
  return std::make_unique<Shared>(
      noted.profile, at_least(0, threads, "threads"),
      VisionOptions{.stills = stills,
                    .light_method = unwrap(light_method_named(light_method)),
                    .live = live});
}

OwnedScene process(SharedRig& rig, std::span<const Look> looks, bool labels,
                   const std::optional<PoseTuple>& odometry, std::optional<double> gyro) {
  const Motion motion{odometry ? std::optional(as_pose(*odometry)) : std::nullopt, gyro};
  OwnedScene scene = unlocked([&] { return rig.process(looks, motion, labels); });
  for (const Problem& problem : scene.warnings) warn(problem);
  return scene;
}

/// What `Vision` and `Rig` have in common.
template <class Shared>
py::class_<Shared> bind_shared(py::module_& module, const char* name, const char* about) {
  const auto place = [](Shared& self, const PoseTuple& pose) {
    unlocked([&] { return self.place(as_pose(pose)); });
  };
  py::class_<Shared> type(module, name, about);
  type.def("place", place, "pose"_a, "Says roughly where the robot is, as (x, y, heading).")
      .def(
          "profile",
          [](Shared& self) { return NotedProfile{unlocked([&] { return self.profile(); })}; },
          "The profile that was given, with the lights learned since after its own.");
  return type;
}

void bind_one_camera(py::module_& module) {
  const auto for_camera = [](const NotedProfile& noted, int threads, bool stills,
                             const std::string& light_method, bool live,
                             const std::optional<std::string>& camera) {
    auto vision = create<SharedVision>(noted, threads, stills, light_method, live);
    vision->camera = unwrap(camera_index(noted.profile, camera.value_or("")));
    unwrap(vision->prepare(vision->camera));
    return vision;
  };
  const auto one = [](SharedVision& self, const py::object& array, std::string_view format,
                      std::string_view range, std::optional<double> time, bool labels,
                      const std::optional<PoseTuple>& odometry, std::optional<double> gyro) {
    const BorrowedFrame frame(array, format, range);
    const Look look{self.camera, &frame.view(), time};
    return process(self, {&look, 1}, labels, odometry, gyro);
  };
  bind_shared<SharedVision>(module, "Vision",
                            "Finds objects, and follows them from frame to frame.")
      .def(py::init(for_camera), "profile"_a, py::kw_only(), "threads"_a = 0, "stills"_a = false,
           "light_method"_a = "floor", "live"_a = false, "camera"_a = py::none())
      .def("process", one, "frame"_a, "format"_a = "bgr", py::kw_only(), "range"_a = "limited",
           "time"_a = py::none(), "labels"_a = false, "odometry"_a = py::none(),
           "gyro"_a = py::none(),
           "Looks at one frame. time is when it was taken, in seconds; by default, now.")
      .def(
          "roll_back",
          [](SharedVision& self) { return unlocked([&] { return self.roll_back(self.camera); }); },
          "Drops the palette in use if it was learned in play. False if there is none to drop.")
      .def(
          "roll_back_camera",
          [](SharedVision& self) {
            return unlocked([&] { return self.roll_back_camera(self.camera); });
          },
          "Returns to the mirror as it was calibrated. False if it has not been refitted.");
}

void bind_rig(py::module_& module) {
  const auto for_all = [](const NotedProfile& noted, int threads, bool stills,
                          const std::string& light_method, bool live) {
    auto rig = create<SharedRig>(noted, threads, stills, light_method, live);
    for (int i = 0; i < noted.profile.camera_count(); ++i) unwrap(rig->prepare(i));
    return rig;
  };
  const auto several = [](SharedRig& self, const std::map<std::string, py::object>& arrays,
                          std::string_view format, std::string_view range,
                          std::optional<double> time, const std::optional<PoseTuple>& odometry,
                          std::optional<double> gyro) {
    if (arrays.empty()) unwrap<void>(fail("bad_option", "frames must name at least one camera"));
    std::list<BorrowedFrame> frames;
    std::vector<Look> looks;
    for (const auto& [name, array] : arrays) {
      const auto known = std::ranges::find(self.names(), name);
      if (known == self.names().end()) {
        unwrap<void>(fail("no_camera", "the profile has no camera '{}', only {}", name,
                          fmt::join(self.names(), ", ")));
      }
      looks.push_back(
          {static_cast<int>(known - self.names().begin()),
           array.is_none() ? nullptr : &frames.emplace_back(array, format, range).view(), time});
    }
    return process(self, looks, false, odometry, gyro);
  };
  bind_shared<SharedRig>(module, "Rig", "Makes one scene of what all a profile's cameras see.")
      .def(py::init(for_all), "profile"_a, py::kw_only(), "threads"_a = 0, "stills"_a = false,
           "light_method"_a = "floor", "live"_a = false)
      .def("process", several, "frames"_a, "format"_a = "bgr", py::kw_only(), "range"_a = "limited",
           "time"_a = py::none(), "odometry"_a = py::none(), "gyro"_a = py::none(),
           "Looks at the new frames of some cameras, by name. None says that a camera is lost.");
}

}  // namespace

void bind_vision(py::module_& module) {
  bind_localisation(module);
  bind_scene(module);
  bind_one_camera(module);
  bind_rig(module);
}

}  // namespace ocellus::python
