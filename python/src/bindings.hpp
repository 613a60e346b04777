#pragma once

#include <vector>

#include "bridge.hpp"
#include "ocellus/robot/calibrator.hpp"

// What the files that make up the module share.
namespace ocellus::python {

/// Python's `Profile` also remembers what its calibration had to say.
struct NotedProfile {
  Profile profile;
  std::vector<Problem> problems;
  std::vector<CalibratedLight> lights;
};

inline int at_least(int least, int value, std::string_view option) {
  if (value < least) {
    unwrap<void>(fail("bad_option", "{} must be {} or more, not {}", option, least, value));
  }
  return value;
}

/// `Light`, `LightState` and `Flicker`.
void bind_lights(py::module_& module);
py::list lights_of(const NotedProfile& noted);

/// A `RuntimeWarning`, which may be set to raise.
inline void warn(const Problem& problem) {
  if (PyErr_WarnEx(PyExc_RuntimeWarning, problem.message.c_str(), 1) != 0) {
    throw py::error_already_set();
  }
}

/// A profile's cameras and sensor settings, and `choose_exposure`.
void bind_cameras(py::module_& module, py::class_<NotedProfile>& profile);
/// From a dictionary in the form of `sensor.json`, or `None`.
std::optional<SensorSettings> sensor_from(const py::object& settings);

/// `Vision`, `Rig` and their results.
void bind_vision(py::module_& module);

void bind_dewarper(py::module_& module);

/// `plan`, `Planner` and `Route`.
void bind_planning(py::module_& module);

/// `Drive`, which is a `DriveModel`, and all that learns or uses one.
void bind_drive(py::module_& module);

/// `Pilot`, `TestDrive` and the bodies that they drive.
void bind_pilot(py::module_& module);

}  // namespace ocellus::python
