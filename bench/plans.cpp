// ocellus_plans [SCENES [SEED]]: times the planners on random scenes, beside OMPL's Informed RRT*
// if that is installed. Rows "to 1%" are told the shortest length, and stop within 1% of it.

#include <fmt/core.h>

#ifdef OCELLUS_OMPL
#include <ompl/base/objectives/PathLengthOptimizationObjective.h>
#include <ompl/base/spaces/RealVectorStateSpace.h>
#include <ompl/geometric/SimpleSetup.h>
#include <ompl/geometric/planners/rrt/InformedRRTstar.h>
#endif

#include "../src/plan/scene_view.hpp"
#include "ocellus/core/statistics.hpp"
#include "ocellus/embedded/planner.hpp"
#include "ocellus/plan/path_planner.hpp"
#include "race.hpp"
#include "support/plan_scenes.hpp"

namespace ocellus::bench {
namespace {

using Scene = embedded::PlanScene<double>;

constexpr double kTimeLimit = 0.03;
constexpr double kUnsolved = std::numeric_limits<double>::infinity();

struct Attempt {
  double seconds;
  double length;
};

struct Row {
  std::string_view name;
  std::function<Attempt(const PlanScene&, double)> attempt;
  std::vector<double> times;
  int good = 0;
};

Row whole_call(std::string_view name, PlanMethod method) {
  const auto planner = std::make_shared<PathPlanner>(PlanOptions{.method = method});
  return {name, [planner](const PlanScene& scene, double) {
            const double start = thread_seconds();
            const Route& route = *planner->plan_afresh(scene).value();
            return Attempt{thread_seconds() - start,
                           route.status == RouteStatus::kOk ? route.length : kUnsolved};
          }};
}

Attempt evolve_to(const PlanScene& scene, double wanted) {
  constexpr int kMostGenerations = 2000;
  SceneView view;
  const Scene& problem = view.of(scene);
  const double start = thread_seconds();
  embedded::Planner<double> planner;
  planner.begin(problem);
  const auto length = [&] { return planner.is_free() ? planner.length() : kUnsolved; };
  for (int i = 0; i < kMostGenerations && length() > wanted; ++i) planner.breed();
  return {thread_seconds() - start, length()};
}

#ifdef OCELLUS_OMPL
namespace base = ompl::base;

embedded::Point<double> point_of(const base::State* state) {
  const double* values = state->as<base::RealVectorStateSpace::StateType>()->values;
  return {values[0], values[1]};
}

/// OMPL gets our own exact test of a leg, in place of its slower sampling.
class LegTest : public base::MotionValidator {
 public:
  LegTest(const base::SpaceInformationPtr& space, const Scene& scene)
      : MotionValidator(space), scene_(scene) {}

  bool checkMotion(const base::State* from, const base::State* to) const override {
    return scene_.first_hit(point_of(from), point_of(to), 0, 0).obstacle < 0;
  }
  bool checkMotion(const base::State* from, const base::State* to,
                   std::pair<base::State*, double>& /*last*/) const override {
    return checkMotion(from, to);
  }

 private:
  const Scene& scene_;
};

/// With its default settings. Setting it up is not timed.
Attempt informed_rrt_star(const PlanScene& given, double wanted) {
  SceneView view;
  const Scene& scene = view.of(given);
  const auto space = std::make_shared<base::RealVectorStateSpace>();
  space->addDimension(scene.bounds.low.x, scene.bounds.high.x);
  space->addDimension(scene.bounds.low.y, scene.bounds.high.y);
  ompl::geometric::SimpleSetup setup(space);
  const base::SpaceInformationPtr& information = setup.getSpaceInformation();
  setup.setStateValidityChecker(
      [&](const base::State* a) { return scene.is_free(point_of(a), 0); });
  information->setMotionValidator(std::make_shared<LegTest>(information, scene));
  base::ScopedState<> start(space);
  base::ScopedState<> goal(space);
  start = {scene.start.x, scene.start.y};
  goal = {scene.goal.x, scene.goal.y};
  setup.setStartAndGoalStates(start, goal);
  const auto objective = std::make_shared<base::PathLengthOptimizationObjective>(information);
  objective->setCostThreshold(base::Cost(wanted));
  setup.setOptimizationObjective(objective);
  setup.setPlanner(std::make_shared<ompl::geometric::InformedRRTstar>(information));
  setup.setup();

  const double began = thread_seconds();
  int calls = 0;
  // Reading this clock is slow enough to matter.
  setup.getPlanner()->solve(base::PlannerTerminationCondition(
      [&] { return ++calls % 64 == 0 && thread_seconds() - began > kTimeLimit; }));
  const double seconds = thread_seconds() - began;
  return {seconds, setup.haveExactSolutionPath() ? setup.getSolutionPath().length() : kUnsolved};
}
#endif

void bench_field(std::string_view name, Vec2 half, int count, Random& random) {
  std::vector<Row> rows{whole_call("default", PlanMethod::kSeeded),
                        whole_call("exact", PlanMethod::kExact),
                        {"evolution to 1%", evolve_to},
                        whole_call("evolution until settled", PlanMethod::kEvolution)};
#ifdef OCELLUS_OMPL
  ompl::msg::noOutputHandler();
  rows.push_back({"Informed RRT* to 1%", informed_rrt_star});
#endif
  PathPlanner exact({.method = PlanMethod::kExact});
  for (int done = 0; done < count;) {
    const PlanScene scene = test::blocked_scene(half, 21, random);
    const Route& shortest = *exact.plan(scene).value();
    if (shortest.status != RouteStatus::kOk) continue;
    ++done;
    for (Row& row : rows) {
      const Attempt attempt = row.attempt(scene, 1.01 * shortest.length);
      row.times.push_back(1e6 * attempt.seconds);
      row.good += attempt.length <= 1.01 * shortest.length ? 1 : 0;
    }
  }

  fmt::print("\n| {} | Median µs | 90th percentile | Within 1% | Times faster |\n", name);
  fmt::print("|---|--:|--:|--:|--:|\n");
  const bool has_peer = rows.back().name.starts_with("Informed");
  for (const Row& row : rows) {
    const double ratio = median(rows.back().times) / median(row.times);
    fmt::print("| {:<23} | {:>7.1f} | {:>7.1f} | {:>5.1f}% | {:>5} |\n", row.name,
               median(row.times), quantile(row.times, 0.9), 100.0 * row.good / count,
               has_peer ? fmt::format("{:.1f}", ratio) : "-");
  }
}

}  // namespace
}  // namespace ocellus::bench

int main(int argc, char** argv) try {
  const int count = argc > 1 ? std::max(1, std::stoi(argv[1])) : 300;
  ocellus::Random random(argc > 2 ? std::stoull(argv[2]) : 0);
  fmt::print("\nRoutes among 21 standing robots and two keep-out areas, {} scenes\n", count);
  ocellus::bench::bench_field("Open, 12 x 9 m", {6, 4.5}, count, random);
  ocellus::bench::bench_field("Crowded, 2.8 x 2.3 m", {1.4, 1.15}, count, random);
} catch (const std::exception& error) {
  std::fprintf(stderr, "usage: ocellus_plans [SCENES [SEED]] (%s)\n", error.what());
  return 2;
}
