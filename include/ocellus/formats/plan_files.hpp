#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ocellus/formats/names.hpp"
#include "ocellus/plan/path_planner.hpp"

// The planner's scenes and routes, as lines of JSON and as a drawing.

namespace ocellus {

inline constexpr Names<PlanMethod, 3> kPlanMethodNames{{{"seeded", PlanMethod::kSeeded},
                                                        {"exact", PlanMethod::kExact},
                                                        {"evolution", PlanMethod::kEvolution}}};

/// A mistake is reported with its entry. Keys of the user's own are passed over.
[[nodiscard]] Result<PlanScene> parse_plan_scene(std::string_view json);

/// One line, with its end.
[[nodiscard]] std::string route_json(const Route& route);

struct PlannedScene {
  std::string title;
  PlanScene scene;
  Route route;
};

/// A sheet with a panel for each scene.
[[nodiscard]] std::string planned_scenes_svg(std::span<const PlannedScene> planned);

}  // namespace ocellus
