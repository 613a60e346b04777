#include "ocellus/robot/cameras.hpp"
#include "bindings.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "ocellus/io/field_file.hpp"
#include "ocellus/robot/exposure.hpp"

namespace ocellus::python {
namespace {

using namespace py::literals;

/// A sensor whose work is done in Python. It is made and dropped with the interpreter locked.
class PythonSensor final : public Sensor {
 public:
  PythonSensor(const Dials& dials, py::function set, py::function capture)
      : dials_(dials), set_(std::move(set)), capture_(std::move(capture)) {}

  Dials dials() override { return dials_; }

  Result<> set(const Exposure& exposure) override {
    const py::gil_scoped_acquire lock;
    set_(exposure.time, exposure.gain, exposure.warmth);
    return {};
  }

  Result<TimedFrame> frame() override {
    const py::gil_scoped_acquire lock;
    const auto [array, format, range, time] =
        py::tuple(capture_()).cast<std::tuple<py::object, std::string, std::string, double>>();
    frame_.emplace(array, format, range);
    return TimedFrame{frame_->view(), time};
  }

 private:
  Dials dials_;
  py::function set_;
  py::function capture_;
  std::optional<BorrowedFrame> frame_;
};

std::vector<Problem> expose(const py::function& set, const py::function& capture,
                            const std::filesystem::path& field, double shortest, double longest,
                            bool balance) {
  if (const bool sound = shortest > 0 && shortest <= longest && longest <= 10; !sound) {
    unwrap<void>(fail("bad_option", "shortest and longest must be seconds, from above 0 to 10"));
  }
  PythonSensor sensor({shortest, longest, true, balance ? std::optional(0.5) : std::nullopt}, set,
                      capture);
  const Field known = unlocked([&] { return load_field(field.string()); });
  return unlocked([&] { return choose_exposure(sensor, known); }).problems;
}

}  // namespace

std::optional<SensorSettings> sensor_from(const py::object& settings) {
  if (settings.is_none()) return std::nullopt;
  const auto json = py::module_::import("json").attr("dumps")(settings).cast<std::string>();
  return unwrap(parse_sensor(json, "sensor"));
}

void bind_cameras(py::module_& module, py::class_<NotedProfile>& profile) {
  using Self = const NotedProfile&;
  const auto names = [](Self self) {
    py::list list;
    for (int i = 0; i < self.profile.camera_count(); ++i) {
      list.append(name_of(self.profile.camera_at(i).camera));
    }
    return list;
  };
  const auto sensor = [](Self self) -> py::object {
    const std::optional<SensorSettings>& settings = self.profile.camera.sensor;
    if (!settings) return py::none();
    return py::module_::import("json").attr("loads")(to_json(*settings));
  };
  profile.def_property_readonly("cameras", names, "Their names. The rest is of the first camera.")
      .def(
          "camera",
          [](Self self, const std::string& name) {
            return NotedProfile{unwrap(camera_named(self.profile, name))};
          },
          "name"_a, "The profile of one camera alone.")
      .def_property_readonly(
          "mount", [](Self self) { return as_tuple(self.profile.camera.mount.pose()); },
          "Where the camera is on the robot, as (x, y, heading).")
      .def_property_readonly("sensor", sensor, "The settings that the colours were learned under.");

  module.def("choose_exposure", &expose, "set"_a, "capture"_a, "field"_a, py::kw_only(),
             "shortest"_a, "longest"_a, "balance"_a = true,
             "Sets a camera that stands still on the field, through set(seconds, gain, warmth) and "
             "capture() -> (frame, format, range, time). Returns what it could not mend.");
}

}  // namespace ocellus::python
