#include "fuzzer.hpp"
#include "ocellus/formats/plan_files.hpp"

void ocellus::fuzz(std::string_view input) {
  const auto scene = parse_plan_scene(input);
  if (!scene) return;
  for (const auto& [name, method] : kPlanMethodNames) {
    PathPlanner planner({.method = method});
    for (int cycle = 0; cycle < 3; ++cycle) {
      const auto route = planner.plan(*scene);
      if (!route) return;
      require(std::isfinite((*route)->length) && (*route)->path.front() == scene->start);
      const PlannedScene planned{route_json(**route), *scene, **route};
      require(planned_scenes_svg({&planned, 1}).find("nan") == std::string::npos);
    }
  }
}
