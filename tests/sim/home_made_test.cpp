#include <gtest/gtest.h>

#include <set>

#include "ocellus/core/numbers.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/sim/render.hpp"
#include "ocellus/sim/true_rays.hpp"

namespace ocellus {
namespace {

sim::World junior(std::uint64_t seed, bool home_made = true) {
  return sim::draw_world(preset_field("rcj-2026").value(), View::kMirror, {320, 240}, seed,
                         {.home_made = home_made});
}

sim::Mirror& mirror_of(sim::World& world) { return std::get<sim::Mirror>(world.camera.optics); }

Vec2 point_at_height(const Ray& ray, double height) {
  const Vec3 point = ray.at((height - ray.origin.z) / ray.direction.z);
  return {point.x, point.y};
}

TEST(HomeMade, WithoutFlawsTheTraceInSpaceAgreesWithTheRoundTable) {
  for (int seed = 0; seed < 12; ++seed) {
    sim::World world = junior(seed, false);
    const sim::TrueRays round = sim::true_rays(world.camera);
    mirror_of(world).flaws.emplace();
    const sim::TrueRays traced = sim::true_rays(world.camera);
    for (int radius = 1; radius < 100; radius += 3) {
      const Vec2 pixel = world.camera.centre + radius * towards(radius);
      EXPECT_LT(norm(round(pixel).value().direction - traced(pixel).value().direction), 2e-4);
      EXPECT_LT(norm(round(pixel).value().origin - traced(pixel).value().origin), 1e-5);
    }
    EXPECT_FALSE(traced(world.camera.centre + Vec2{mirror_of(world).rim_px + 0.1, 0}));
  }
}

// Malus and Dupin: reflection keeps the rays from one point normal to a wavefront. So the path from
// the pinhole to the mirror grows, from pixel to pixel, by as much as the ray's start advances.
TEST(HomeMade, RaysObeyTheLawOfReflectionOnTheSurfaceThatTheyLeave) {
  for (int seed = 0; seed < 20; ++seed) {
    sim::World world = junior(seed);
    const sim::Camera& camera = world.camera;
    const Vec2 offset = mirror_of(world).flaws.value().offset;
    const auto exact = [](sim::Vec3 v) { return Vec3{v.x, v.y, v.z}; };
    const Vec3 pinhole = exact(camera.position) + mirror_of(world).distance * exact(camera.axis) +
                         offset.x * exact(camera.right) + offset.y * exact(camera.down);
    const sim::TrueRays rays = sim::true_rays(camera);
    for (int radius = 20; radius < 90; radius += 3) {
      const Vec2 pixel = camera.centre + radius * towards(radius);
      const Ray a = rays(pixel - towards(seed)).value();
      const Ray b = rays(pixel + towards(seed)).value();
      EXPECT_NEAR(norm(b.origin - pinhole) - norm(a.origin - pinhole),
                  dot(b.origin - a.origin, rays(pixel).value().direction),
                  1e-3 * norm(b.origin - a.origin));
    }
  }
}

TEST(HomeMade, RigsStayWithinTheirLimits) {
  std::set<sim::MirrorProfile> profiles;
  for (int seed = 0; seed < 60; ++seed) {
    sim::World world = junior(seed);
    const sim::Mirror& mirror = mirror_of(world);
    profiles.insert(mirror.profile);
    EXPECT_LE(norm(mirror.flaws.value().offset), 0.002);
    EXPECT_LE(norm(mirror.flaws.value().tilt), 1.5 * kDegree);
    EXPECT_LE(norm(sim::below(world.camera.axis)), 3 * kDegree);
    EXPECT_NEAR(world.camera.down.y, 0, 1e-3);
    if (mirror.profile != sim::MirrorProfile::kCone) continue;
    const Ray inner = sim::true_rays(world.camera)(world.camera.centre + Vec2{0, 1}).value();
    EXPECT_LT(norm(point_at_height(inner, 0)), 3 * world.robot_radius);
  }
  EXPECT_EQ(profiles.size(), 4);
}

TEST(HomeMade, TheTrueRayOfTheBallsPixelLeadsToTheBall) {
  for (int seed = 0; seed < 8; ++seed) {
    sim::World world = junior(seed);
    world.body.clear();
    const Pose robot{{0.2, -0.1}, 1.0 * seed};
    const Vec2 ball{0.25, 0.2};
    const sim::Truth truth =
        sim::render(world, {.robot = robot, .balls = {{0, robot.to_field(ball)}}}).truth;
    ASSERT_EQ(truth.objects.back().name, "ball");
    const Ray ray = sim::true_rays(world.camera)(truth.objects.back().pixel).value();
    EXPECT_LT(norm(point_at_height(ray, 0.021) - ball), 0.003) << seed;
  }
}

}  // namespace
}  // namespace ocellus
