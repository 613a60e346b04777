#include "ocellus/plan/path_planner.hpp"

#include <algorithm>

#include "ocellus/embedded/planner.hpp"
#include "scene_view.hpp"
#include "tangent_graph.hpp"

namespace ocellus {
namespace {

using Point = embedded::Point<double>;
using Scene = embedded::PlanScene<double>;
using Evolution = embedded::Planner<double, 40>;

/// A route has settled when this many generations in a row have hardly shortened it.
constexpr int kIdleGenerations = 40;
constexpr int kMostGenerations = 500;

bool is_size(double value) { return value >= 0 && value <= 1e4; }
bool is_sound(Vec2 a) { return is_size(std::abs(a.x)) && is_size(std::abs(a.y)); }
bool is_sound(const Zone& a) {
  return is_sound(a.low) && is_sound(a.high) && a.low.x <= a.high.x && a.low.y <= a.high.y;
}

Result<> check(const PlanScene& scene) {
  constexpr std::string_view kPair = "two numbers from -10000 to 10000";
  constexpr std::string_view kSize = "a number from 0 to 10000";
  constexpr std::string_view kArea =
      "the least x and y and then the greatest, as numbers from -10000 to 10000";
  const auto refuse = [](std::string_view entry, std::string_view wanted) {
    return fail("bad_scene", "{} should be {}", entry, wanted);
  };
  if (scene.obstacles.size() > PlanScene::kMostObstacles ||
      scene.keep_out.size() > PlanScene::kMostAreas) {
    return fail("bad_scene", "a scene may have at most {} obstacles and {} keep-out areas",
                PlanScene::kMostObstacles, PlanScene::kMostAreas);
  }
  if (!is_sound(scene.bounds)) return refuse("bounds", kArea);
  if (!is_size(scene.radius)) return refuse("radius", kSize);
  if (!is_sound(scene.start)) return refuse("start", kPair);
  if (!is_sound(scene.goal)) return refuse("goal", kPair);
  if (!is_size(scene.speed) || scene.speed < 1e-3) return refuse("speed", "from 0.001 to 10000");
  if (!(scene.horizon >= 0)) return refuse("horizon", "0 or more seconds");
  for (std::size_t i = 0; i < scene.obstacles.size(); ++i) {
    const MovingDisc& disc = scene.obstacles[i];
    if (!is_sound(disc.at)) return refuse(fmt::format("obstacles[{}].at", i), kPair);
    if (!is_size(disc.radius)) return refuse(fmt::format("obstacles[{}].radius", i), kSize);
    if (!is_sound(disc.velocity)) return refuse(fmt::format("obstacles[{}].velocity", i), kPair);
  }
  for (std::size_t i = 0; i < scene.keep_out.size(); ++i) {
    if (!is_sound(scene.keep_out[i])) return refuse(fmt::format("keep_out[{}]", i), kArea);
  }
  return {};
}

RouteStatus status_of(embedded::RouteStatus status) {
  switch (status) {
    case embedded::RouteStatus::kOk:
      return RouteStatus::kOk;
    case embedded::RouteStatus::kStartBlocked:
      return RouteStatus::kStartBlocked;
    case embedded::RouteStatus::kGoalBlocked:
      return RouteStatus::kGoalBlocked;
    default:
      return RouteStatus::kNoRoute;
  }
}

Evolution fresh_evolution(const PlanOptions& options) {
  return Evolution({.loyalty = options.loyalty,
                    .effort = std::numeric_limits<std::int32_t>::max(),
                    .seed = static_cast<std::uint32_t>(options.seed ^ (options.seed >> 32U))});
}

}  // namespace

class PathPlanner::Work {
 public:
  explicit Work(const PlanOptions& options)
      : options_(options), evolution_(fresh_evolution(options)) {
    route_.path.reserve(Evolution::Route().room() + 3);
  }

  Result<const Route*> plan(const PlanScene& given, bool afresh) {
    if (const Result<> sound = check(given); !sound) return fail(sound.error());
    const Scene& scene = view_.of(given);
    if (afresh) evolution_ = fresh_evolution(options_);
    route_.status = RouteStatus::kNoRoute;
    route_.path.assign(1, given.start);
    route_.length = 0;

    if (options_.method == PlanMethod::kEvolution) {
      evolve(scene, false, afresh ? kMostGenerations : 1);
      return &route_;
    }
    const bool moves =
        given.horizon > 0 && std::ranges::any_of(given.obstacles, [](const MovingDisc& a) {
          return a.velocity != Vec2{};
        });
    const bool found = search(scene);
    if (options_.method == PlanMethod::kSeeded && (found || moves)) {
      // Where nothing moves the exact route cannot be bettered, and may be too winding to breed.
      if (!moves && !fits_a_genome()) {
        take_exact();
      } else {
        evolve(scene, found && fits_a_genome(), !afresh ? 1 : moves ? kMostGenerations : 0);
      }
    } else if (found) {
      take_exact();
    }
    return &route_;
  }

 private:
  bool search(const Scene& scene) {
    standing_ = scene;
    standing_.horizon = 0;
    exact_status_ = status_of(free_the_ends(standing_));
    return exact_status_ != RouteStatus::kNoRoute && graph_.search(standing_);
  }

  [[nodiscard]] bool fits_a_genome() const {
    return std::ssize(graph_.waypoints()) <= Evolution::Route().room();
  }

  void take_exact() {
    route_.status = exact_status_;
    if (exact_status_ == RouteStatus::kStartBlocked) extend(standing_.start);
    for (const Point point : graph_.waypoints()) extend(point);
    extend(standing_.goal);
  }

  void evolve(const Scene& scene, bool seeded, int generations) {
    if (evolution_.begin(scene)) {
      if (seeded) {
        Evolution::Route seed;
        for (const Point point : graph_.waypoints()) seed.insert(seed.size(), point);
        evolution_.offer(seed);
      }
      breed_until_settled(generations);
    }
    route_.status = status_of(evolution_.finish());
    for (int i = 1; i < evolution_.point_count(); ++i) extend(evolution_.point(i));
  }

  void breed_until_settled(int most) {
    double record = std::numeric_limits<double>::infinity();
    for (int i = 0, idle = 0; i < most && idle < kIdleGenerations; ++i) {
      evolution_.breed();
      if (!evolution_.is_free()) continue;
      ++idle;
      if (evolution_.length() < 0.999 * record) {
        record = evolution_.length();
        idle = 0;
      }
    }
  }

  void extend(Point point) {
    const Vec2 next{point.x, point.y};
    route_.length += norm(next - route_.path.back());
    route_.path.push_back(next);
  }

  PlanOptions options_;
  Evolution evolution_;
  TangentGraph graph_;
  SceneView view_;
  Scene standing_;  // The exact planner's scene, with its ends freed.
  RouteStatus exact_status_ = RouteStatus::kNoRoute;
  Route route_;
};

PathPlanner::PathPlanner(const PlanOptions& options) : work_(std::make_unique<Work>(options)) {}
PathPlanner::PathPlanner(PathPlanner&&) noexcept = default;
PathPlanner& PathPlanner::operator=(PathPlanner&&) noexcept = default;
PathPlanner::~PathPlanner() = default;

Result<const Route*> PathPlanner::plan(const PlanScene& scene) { return work_->plan(scene, false); }

Result<const Route*> PathPlanner::plan_afresh(const PlanScene& scene) {
  return work_->plan(scene, true);
}

}  // namespace ocellus
