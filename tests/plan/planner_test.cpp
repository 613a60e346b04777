#include <gmock/gmock.h>

#include "ocellus/core/numbers.hpp"
#include "ocellus/embedded/planner.hpp"
#include "ocellus/plan/path_planner.hpp"
#include "support/allocations.hpp"
#include "support/plan_scenes.hpp"

namespace ocellus {
namespace {

using test::room_along;
using test::room_at;
using ::testing::HasSubstr;

constexpr double kTouch = -1e-6;

PlanScene open_scene(std::vector<MovingDisc> obstacles = {}) {
  return {.bounds = {{-3, -2}, {3, 2}},
          .radius = 0.1,
          .start = {-2, 0},
          .goal = {2, 0},
          .obstacles = std::move(obstacles)};
}

Route route_by(PlanMethod method, const PlanScene& scene) {
  return *PathPlanner({.method = method}).plan_afresh(scene).value();
}

/// The side of the x axis on which a route strays furthest.
int side_of(const Route& route) {
  return std::ranges::max(route.path, {}, [](Vec2 a) { return std::abs(a.y); }).y > 0 ? 1 : -1;
}

class EveryMethod : public ::testing::TestWithParam<PlanMethod> {
 protected:
  static Route route_in(const PlanScene& scene) { return route_by(GetParam(), scene); }

  static void expect_length(const PlanScene& scene, double shortest) {
    const Route route = route_in(scene);
    ASSERT_EQ(route.status, RouteStatus::kOk);
    EXPECT_GE(route.length, shortest - 1e-6);
    EXPECT_LE(route.length, 1.008 * shortest);
    EXPECT_GT(room_along(scene, route.path), kTouch);
  }
};

INSTANTIATE_TEST_SUITE_P(Planner, EveryMethod,
                         ::testing::Values(PlanMethod::kSeeded, PlanMethod::kExact,
                                           PlanMethod::kEvolution));

TEST_P(EveryMethod, GoesStraightWhenItCan) {
  PlanScene scene = open_scene({{{0, 1}, 0.3}});
  EXPECT_THAT(route_in(scene).path, ::testing::ElementsAre(scene.start, scene.goal));
  scene.goal = scene.start;
  expect_length(scene, 0);
}

TEST_P(EveryMethod, RoundsADiscByTwoTangentsAndAnArc) {
  expect_length(open_scene({{{0, 0}, 0.9}}), 2 * std::sqrt(3.0) + kPi / 3);
}

TEST_P(EveryMethod, RoundsADiscThatBothEndsTouch) {
  PlanScene scene = open_scene({{{0, 0}, 0.9}});
  scene.start = {-1, 0};
  scene.goal = {1, 0};
  const Route route = route_in(scene);
  EXPECT_EQ(route.status, RouteStatus::kOk);
  EXPECT_NEAR(route.length, kPi, 0.03);
}

TEST_P(EveryMethod, TakesTheLongWayWhenTheShortOneIsOutOfBounds) {
  PlanScene scene = open_scene();
  scene.keep_out = {{{-0.4, -2}, {0.4, 1.4}}};
  scene.start.y = scene.goal.y = -1.5;
  expect_length(scene, 2 * std::hypot(1.5, 3) + 1);
}

TEST_P(EveryMethod, FindsAGapOfAMillimetre) {
  const PlanScene scene = open_scene({{{0, 1.5005}, 0.9}, {{0, -1.5}, 1.9 - 0.0005}});
  const Route route = route_in(scene);
  EXPECT_EQ(route.status, RouteStatus::kOk);
  EXPECT_GT(room_along(scene, route.path), kTouch);
}

TEST_P(EveryMethod, LeadsOutOfAnObstacle) {
  const PlanScene scene = open_scene({{{-1.9, 0}, 0.2}});
  const Route route = route_in(scene);
  ASSERT_EQ(route.status, RouteStatus::kStartBlocked);
  EXPECT_EQ(route.path.front(), scene.start);
  EXPECT_LT(norm(route.path[1] - Vec2{-2.2, 0}), 1e-3);
  EXPECT_GT(room_along(scene, {route.path.begin() + 1, route.path.end()}), kTouch);
  EXPECT_EQ(route.path.back(), scene.goal);
}

TEST_P(EveryMethod, EndsAtTheNearestFreePoint) {
  const auto expect_end = [](const PlanScene& scene, Vec2 end) {
    const Route route = route_in(scene);
    EXPECT_EQ(route.status, RouteStatus::kGoalBlocked);
    EXPECT_LT(norm(route.path.back() - end), 1e-3);
    EXPECT_GT(room_along(scene, route.path), kTouch);
  };
  expect_end(open_scene({{{2, 0}, 0.2}}), {1.7, 0});
  expect_end(open_scene({{{2.01, 0.3}, 0.4}, {{2.01, -0.3}, 0.4}}), {1.61, 0});
  PlanScene scene = open_scene();
  scene.keep_out = {{{1, -0.5}, {3, 0.2}}};
  expect_end(scene, {2, 0.3});
  scene.goal = {7, 9};
  expect_end(scene, {3, 2});
}

TEST_P(EveryMethod, SaysWhenThereIsNoRoute) {
  for (const PlanScene& scene :
       {open_scene({{{0, 1}, 0.95}, {{0, -1}, 0.95}}), open_scene({{{0, 0}, 9}})}) {
    const Route route = route_in(scene);
    EXPECT_EQ(route.status, RouteStatus::kNoRoute);
    EXPECT_THAT(route.path, ::testing::ElementsAre(scene.start));
  }
}

TEST(Planner, NamesWhatIsWrongWithAScene) {
  const auto message = [](auto spoil) {
    PlanScene scene = open_scene({{{0, 0}, 0.1}});
    spoil(scene);
    const auto route = PathPlanner().plan(scene);
    return route ? "" : route.error().message;
  };
  EXPECT_THAT(message([](PlanScene& a) { a.goal.x = NAN; }), HasSubstr("goal"));
  EXPECT_THAT(message([](PlanScene& a) { a.radius = -1; }), HasSubstr("radius"));
  EXPECT_THAT(message([](PlanScene& a) { a.speed = 0; }), HasSubstr("speed"));
  EXPECT_THAT(message([](PlanScene& a) { a.bounds.low.x = 4; }), HasSubstr("bounds"));
  EXPECT_THAT(message([](PlanScene& a) { a.obstacles[0].velocity.y = INFINITY; }),
              HasSubstr("obstacles[0].velocity"));
  EXPECT_THAT(message([](PlanScene& a) { a.obstacles.resize(201); }), HasSubstr("at most 200"));
}

TEST(Planner, NothingThatEvolutionFindsBeatsTheExactRoute) {
  Random random(1);
  int near = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const PlanScene scene = test::blocked_scene({1.4, 1.15}, 5 + trial % 16, random);
    const Route exact = route_by(PlanMethod::kExact, scene);
    const Route evolved = route_by(PlanMethod::kEvolution, scene);
    EXPECT_GT(room_along(scene, exact.path), kTouch) << trial;
    EXPECT_GT(room_along(scene, evolved.path), kTouch) << trial;
    if (evolved.status == RouteStatus::kOk) {
      ASSERT_EQ(exact.status, RouteStatus::kOk) << trial;
      EXPECT_LE(exact.length, 1.008 * evolved.length) << trial;
    }
    near += evolved.status == exact.status && evolved.length <= 1.01 * exact.length ? 1 : 0;
  }
  EXPECT_GE(near, 95);
}

TEST(Planner, NoFreePointIsNearerToABlockedGoal) {
  Random random(2);
  for (int trial = 0; trial < 100; ++trial) {
    PlanScene scene = test::blocked_scene({1.4, 1.15}, 21, random);
    while (room_at(scene, scene.goal) >= 0) scene.goal = 1.5 * towards(random.uniform(0, 7));
    const Route route = route_by(PlanMethod::kExact, scene);
    if (route.status == RouteStatus::kNoRoute) continue;
    EXPECT_GT(room_at(scene, route.path.back()), kTouch);
    const double distance = norm(route.path.back() - scene.goal) - 0.002;
    for (int i = 0; i < 200 && distance > 0; ++i) {
      const Vec2 nearer = scene.goal + distance * std::sqrt(random.uniform()) * towards(i);
      ASSERT_LT(room_at(scene, nearer), 4e-4) << trial;
    }
  }
}

TEST(Planner, KeepsAnExactRouteThatIsTooWindingToBreed) {
  PlanScene scene = open_scene();
  for (int i = 0; i < 12; ++i) {
    const double x = -1.65 + 0.3 * i;
    const double side = i % 2 == 0 ? 1 : -1;
    scene.obstacles.push_back({{x, 0.5 * side}, 0.02});
    scene.keep_out.push_back({{x, side > 0 ? -2 : -0.45}, {x, side > 0 ? 0.45 : 2}});
  }
  const Route route = route_by(PlanMethod::kSeeded, scene);
  EXPECT_EQ(route.status, RouteStatus::kOk);
  EXPECT_GT(room_along(scene, route.path), kTouch);
}

TEST(Planner, JudgesMovingDiscsWhereTheyWillBe) {
  for (const PlanMethod method : {PlanMethod::kSeeded, PlanMethod::kEvolution}) {
    EXPECT_NEAR(route_by(method, open_scene({{{0, 0}, 0.1, {0, 1}}})).length, 4, 1e-9);
    PlanScene crossing = open_scene({{{0, -1}, 0.1, {0, 0.5}}});
    EXPECT_GT(route_by(method, crossing).length, 4.01);
    crossing.horizon = 1;
    EXPECT_NEAR(route_by(method, crossing).length, 4, 1e-9);

    Random random(3);
    for (int trial = 0; trial < 30; ++trial) {
      PlanScene scene = test::blocked_scene({3, 2}, 12, random);
      scene.horizon = random.uniform(0, 5);
      for (MovingDisc& disc : scene.obstacles) disc.velocity = 0.7 * towards(random.uniform(0, 7));
      const Route route = route_by(method, scene);
      EXPECT_NE(route.status, RouteStatus::kNoRoute) << trial;
      EXPECT_GT(room_along(scene, route.path), kTouch) << trial;
    }
  }
}

TEST(Planner, KeepsToOneSideOfANoisyObstacleAndAllocatesNothing) {
  for (const PlanMethod method : {PlanMethod::kSeeded, PlanMethod::kEvolution}) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      Random random(seed);
      PathPlanner planner({.method = method, .seed = seed});
      PlanScene scene = open_scene({{{0, 0}, 0.2}});
      const int side = side_of(*planner.plan_afresh(scene).value());
      std::size_t warm = 0;
      for (int cycle = 0; cycle < 60; ++cycle) {
        if (cycle == 30) warm = test::allocations();
        scene.obstacles[0].at = {random.normal(0, 0.02), random.normal(0, 0.02)};
        scene.start.x += 0.02;
        const Route& route = *planner.plan(scene).value();
        ASSERT_EQ(route.status, RouteStatus::kOk);
        ASSERT_EQ(side_of(route), side) << seed << ' ' << cycle;
      }
      EXPECT_EQ(test::allocations(), warm);
    }
  }
}

TEST(Planner, ChangesSideForARealGain) {
  for (const PlanMethod method : {PlanMethod::kSeeded, PlanMethod::kEvolution}) {
    PathPlanner planner({.method = method});
    PlanScene scene = open_scene({{{0, -0.1}, 0.6}});
    ASSERT_EQ(side_of(*planner.plan_afresh(scene).value()), 1);
    for (int cycle = 0; cycle < 25; ++cycle) {
      scene.obstacles[0].at.y += 0.02;
      ASSERT_EQ(planner.plan(scene).value()->status, RouteStatus::kOk);
    }
    EXPECT_EQ(side_of(*planner.plan(scene).value()), -1);
  }
}

TEST(Planner, ABoardsPlannerLeadsARobotToItsGoalInSinglePrecision) {
  using Spot = embedded::Point<float>;
  const auto spot = [](Vec2 a) { return Spot{static_cast<float>(a.x), static_cast<float>(a.y)}; };
  Random random(4);
  for (int trial = 0; trial < 40; ++trial) {
    const PlanScene truth = test::blocked_scene({4.5, 3}, 21, random);
    std::vector<embedded::Disc<float>> discs;
    discs.reserve(21);
    for (const MovingDisc& disc : truth.obstacles) discs.push_back({spot(disc.at), 0.09F, {0, 0}});
    std::vector<embedded::Area<float>> areas;
    areas.reserve(2);
    for (const Zone& zone : truth.keep_out) areas.push_back({spot(zone.low), spot(zone.high)});
    embedded::PlanScene<float> scene{
        {{-4.5, -3}, {4.5, 3}}, 0.09F, spot(truth.start), spot(truth.goal),
        discs.data(),           21,    areas.data(),      2};
    embedded::Planner<float> planner;
    std::vector<Vec2> driven{truth.start};
    int cycles = 0;
    for (; norm(scene.goal - scene.start) > 1e-4 && cycles < 400; ++cycles) {
      planner.plan(scene);
      const Spot way = planner.point(1) - scene.start;
      scene.start = scene.start + (0.05F / std::max(0.05F, norm(way))) * way;
      driven.push_back({scene.start.x, scene.start.y});
    }
    EXPECT_LT(cycles, 10 + 1.1 * route_by(PlanMethod::kExact, truth).length / 0.05) << trial;
    EXPECT_GT(room_along(truth, driven), -1e-4) << trial;

    scene.goal.x = NAN;
    EXPECT_EQ(planner.plan(scene), embedded::RouteStatus::kInvalid);
    EXPECT_EQ(planner.point_count(), 1);
  }
}

}  // namespace
}  // namespace ocellus
