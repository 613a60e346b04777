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

void bind_dewarper(py::module_& module);

}  // namespace ocellus::python
