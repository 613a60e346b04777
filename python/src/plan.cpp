#include "bindings.hpp"
#include "ocellus/formats/plan_files.hpp"

namespace ocellus::python {
namespace {

/// A scene is a dictionary in the form of the command's lines, so one reader checks both.
PlanScene plan_scene_from(const py::object& scene) {
  // NumPy's arrays and numbers become Python's own.
  const py::cpp_function plain([](const py::object& value) {
    if (py::hasattr(value, "tolist")) return value.attr("tolist")();
    throw py::type_error(fmt::format("a scene cannot hold a {}", Py_TYPE(value.ptr())->tp_name));
  });
  const py::str json = py::module_::import("json").attr("dumps")(scene, py::arg("default") = plain);
  return unwrap(parse_plan_scene(std::string(json)));
}

PathPlanner planner_by(std::string_view method, std::uint64_t seed) {
  for (const auto& [name, value] : kPlanMethodNames) {
    if (name == method) return PathPlanner({.method = value, .seed = seed});
  }
  return unwrap<PathPlanner>(
      fail("bad_option", "the method must be seeded, exact or evolution, not '{}'", method));
}

/// A drive's first cycle has nothing to breed from, and so takes its time.
struct DrivePlanner {
  PathPlanner planner;
  bool has_begun = false;

  PlannedScene plan(const py::object& given) {
    PlanScene scene = plan_scene_from(given);
    const Route* route = unwrap(has_begun ? planner.plan(scene) : planner.plan_afresh(scene));
    has_begun = true;
    return {"route", std::move(scene), *route};
  }
};

}  // namespace

void bind_planning(py::module_& module) {
  using namespace py::literals;
  using Self = const PlannedScene&;
  const auto path = [](Self self) {
    py::list points;
    for (const Vec2 point : self.route.path) points.append(as_tuple(point));
    return points;
  };
  const auto svg = [](Self self) { return planned_scenes_svg({&self, 1}); };
  py::class_<PlannedScene> route(module, "Route", "What a planner made of one scene.");
  route.def_property_readonly("status", [](Self self) { return name_of(self.route.status); })
      .def_property_readonly("path", path, "Points from the start on, joined by straight legs.")
      .def_property_readonly("length", [](Self self) { return self.route.length; })
      .def("svg", svg, "A drawing of the scene and the route.")
      .def("_repr_svg_", svg);
  show_attributes(route, {"status", "length"});

  const auto create = [](std::string_view method, std::uint64_t seed) {
    return DrivePlanner{planner_by(method, seed)};
  };
  py::class_<DrivePlanner>(module, "Planner", "Plans the successive cycles of one drive.")
      .def(py::init(create), py::kw_only(), "method"_a = "seeded", "seed"_a = 0)
      .def("plan", &DrivePlanner::plan, "scene"_a);
  module.def(
      "plan",
      [=](const py::object& scene, std::string_view method, std::uint64_t seed) {
        return create(method, seed).plan(scene);
      },
      "scene"_a, py::kw_only(), "method"_a = "seeded", "seed"_a = 0,
      "The route through one scene, a dictionary like a line of `ocellus plan`.");
}

}  // namespace ocellus::python
