#include "ocellus/sim/render.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "ocellus/field/description.hpp"
#include "support/every_target.hpp"

namespace ocellus::sim {
namespace {

constexpr Size kSize{320, 240};

World junior(View view, std::uint64_t seed, const WorldOptions& options = {}) {
  return draw_world(preset_field("rcj-2026").value(), view, kSize, seed, options);
}

std::optional<TrueObject> find(const Rendering& rendering, std::string_view name) {
  const auto found = std::ranges::find(rendering.truth.objects, name, &TrueObject::name);
  return found == rendering.truth.objects.end() ? std::nullopt : std::optional(*found);
}

Color mean_color(const Rendering& rendering, Label label) {
  Color sum;
  float count = 0;
  for (std::size_t i = 0; i < rendering.frame.values().size(); ++i) {
    if (rendering.truth.labels.values()[i] != label) continue;
    const auto [r, g, b] = rendering.frame.values()[i];
    sum += Color{1.0F * r, 1.0F * g, 1.0F * b};
    ++count;
  }
  return (1 / count) * sum;
}

TEST(Render, APinholeShowsTheBallWhereTheTextbookSays) {
  World world = junior(View::kForward, 1);
  world.camera = {.size = kSize,
                  .centre = {160, 100},
                  .optics = Lens{300, 1},
                  .position = {0, 0, 0.15F},
                  .axis = {1, 0, 0},
                  .right = {0, -1, 0},
                  .down = {0, 0, -1}};
  // The robot faces along y, so the ball is 0.5 m ahead and 0.1 m to the right.
  const Moment moment{.robot = {{0.2, -0.3}, std::numbers::pi / 2}, .balls = {{0, {0.3, 0.2}}}};
  const TrueObject ball = find(render(world, moment), "ball").value();
  EXPECT_NEAR(ball.pixel.x, 160 + 300 * 0.1 / 0.5, 0.3);
  EXPECT_NEAR(ball.pixel.y, 100 + 300 * (0.15 - 0.021) / 0.5, 0.3);
  const double cosine = 0.5 / std::hypot(0.5, 0.1, 0.129);
  EXPECT_NEAR(ball.area, std::numbers::pi * std::pow(300 * 0.021 / 0.5, 2) / cosine, 10);
}

TEST(Render, AMirrorShowsAheadAtTheTopAndLeftOnTheRight) {
  for (int seed = 0; seed < 12; ++seed) {
    World world = junior(View::kMirror, seed);
    world.body.clear();
    const auto seen_at = [&](Vec2 place) {
      return find(render(world, {.balls = {{0, place}}}), "ball").value().pixel -
             world.camera.centre;
    };
    const Vec2 ahead = seen_at({0.3, 0});
    const Vec2 left = seen_at({0, 0.3});
    EXPECT_GT(-ahead.y, 8 * std::abs(ahead.x)) << seed;
    EXPECT_GT(left.x, 8 * std::abs(left.y)) << seed;
    EXPECT_GT(seen_at({0, 0.5}).x, left.x) << seed;
  }
}

TEST(Render, LinesCoverTheirShareOfTheFloorFromAbove) {
  const Field field = parse_field(R"(
colors: {mat: green, tape: white}
floor: {color: mat, size: [2, 2]}
lines: {color: tape, width: 0.1, arcs: [[0, 0, 0.5, 4.7124, 3.1416]]})",
                                  "")
                          .value();
  World world = draw_world(field, View::kOverhead, kSize, 0);
  std::get<Lens>(world.camera.optics).straightness = 1;
  world.scenery.clear();
  const Plane<Label> labels = render(world, {}).truth.labels;
  const auto pixels = [&](Label label) { return 1.0 * std::ranges::count(labels.values(), label); };
  // Three quarters of a ring, and two round ends.
  const double area = std::numbers::pi * (0.75 * 0.1 + 0.05 * 0.05);
  EXPECT_NEAR(pixels(2) / (pixels(1) + pixels(2)), area / 4, 0.002);
}

TEST(Render, TheBodyStaysStillAndAHeldBallShows) {
  for (int seed = 0; seed < 8; ++seed) {
    const World world = junior(View::kMirror, seed);
    const Rendering first = render(world, draw_moment(world, 0, BallPlace::kInDribbler));
    const Rendering second = render(world, draw_moment(world, 1, BallPlace::kAbsent));
    int changed = 0;
    for (std::size_t i = 0; i < first.frame.values().size(); ++i) {
      changed += first.truth.hidden.values()[i] != second.truth.hidden.values()[i] ? 1 : 0;
    }
    EXPECT_LT(changed, 40) << seed;
    EXPECT_EQ(first.truth.hidden(0, 0), 1);
    EXPECT_GE(find(first, "ball").value().area, 10) << seed;
    EXPECT_FALSE(find(second, "ball"));
  }
}

TEST(Render, ClassesLookLikeTheirWords) {
  for (int seed = 0; seed < 8; ++seed) {
    const World world = junior(View::kMirror, seed);
    const Rendering rendering = render(world, {.balls = {{0, {0.25, 0.05}}}});
    const auto mean = [&](const char* name) {
      return mean_color(rendering, *world.field.label_of(name));
    };
    EXPECT_GT(mean("field").y, mean("field").x) << seed;
    EXPECT_GT(mean("orange").x, mean("orange").y) << seed;
    EXPECT_GT(mean("blue").z, mean("blue").x) << seed;
    EXPECT_GT(mean("yellow").y, mean("yellow").z) << seed;
    EXPECT_GT(norm(mean("white")), 1.5 * norm(mean("black"))) << seed;
  }
}

TEST(Render, AHardShadowDarkensTheFloorButChangesNoLabel) {
  const Rendering lit = render(junior(View::kOverhead, 2), {});
  const Rendering shaded = render(junior(View::kOverhead, 2, {.hard_shadow = true}), {});
  EXPECT_LT(mean_color(shaded, 1).y, 0.92 * mean_color(lit, 1).y);
  EXPECT_EQ(shaded.truth.labels, lit.truth.labels);
}

TEST(Render, NoiseHasTheStatedSigma) {
  World world = junior(View::kOverhead, 2);
  world.sensor.noise = 4;
  const Rendering first = render(world, {.seed = 1});
  const Rendering second = render(world, {.seed = 2});
  double sum = 0;
  int count = 0;
  for (std::size_t i = 0; i < first.frame.values().size(); ++i) {
    if (first.truth.labels.values()[i] != world.field.floor.color) continue;
    sum += std::pow(first.frame.values()[i].g - second.frame.values()[i].g, 2);
    ++count;
  }
  EXPECT_NEAR(std::sqrt(sum / count / 2), 4, 0.15);
}

TEST(Render, NoSolidIsLostBetweenTiles) {
  constexpr int kShift = 7;
  for (int seed = 0; seed < 12; ++seed) {
    World world =
        junior(seed % 2 == 0 ? View::kMirror : View::kForward, seed, {.distractors = true});
    const Moment moment = draw_moment(world, 0);
    const Truth plain = render(world, moment).truth;
    world.camera.centre = world.camera.centre + Vec2{kShift, kShift};
    const Truth shifted = render(world, moment).truth;
    int changed = 0;
    for (int y = kShift; y < kSize.height; ++y) {
      for (int x = kShift; x < kSize.width; ++x) {
        changed += shifted.labels(x, y) != plain.labels(x - kShift, y - kShift) ? 1 : 0;
      }
    }
    EXPECT_EQ(changed, 0) << seed;
  }
}

class Backwards final : public Executor {
 public:
  [[nodiscard]] int threads() const override { return 2; }
  void for_each(int count, FunctionRef<void(int)> task) override {
    while (count > 0) task(--count);
  }
};

TEST(Render, TheOrderOfWorkMakesNoDifference) {
  const World world = junior(View::kMirror, 5, {.distractors = true});
  Backwards backwards;
  const Moment moment = draw_moment(world, 7);
  EXPECT_TRUE(render(world, moment).frame == render(world, moment, backwards).frame);
  EXPECT_FALSE(render(world, moment).frame == render(world, draw_moment(world, 8)).frame);
}

TEST(Render, EveryInstructionSetDrawsTheSamePicture) {
  for (const View view : {View::kMirror, View::kForward}) {
    // The sides are no multiple of any vector's width.
    const World world = draw_world(preset_field("rcj-2026").value(), view, {101, 75}, 4,
                                   {.hard_shadow = true, .distractors = true});
    const Moment moment = draw_moment(world, 2);
    const Rendering usual = render(world, moment);
    test::on_every_target([&](const char* target) {
      const Rendering other = render(world, moment);
      EXPECT_TRUE(other.frame == usual.frame) << target;
      EXPECT_TRUE(other.truth.labels == usual.truth.labels) << target;
    });
  }
}

TEST(Render, EveryFieldShowsItsFloorInEveryView) {
  std::vector<Field> fields{parse_field(R"(
colors: {mat: any, tape: any, toy: any}
floor: {color: mat}
walls: {color: tape}
lines: {color: tape}
landmarks: [{name: goal, color: toy}, {name: goal, color: toy}, {name: poster, color: toy}]
movables: [{name: ball, color: toy}])",
                                        "")
                                .value()};
  for (const std::string_view name : preset_names()) fields.push_back(preset_field(name).value());
  std::uint64_t seed = 0;
  for (const Field& field : fields) {
    for (const View view : {View::kMirror, View::kForward, View::kOverhead}) {
      const World world = draw_world(field, view, {61, 47}, ++seed, {true, true, true});
      const Plane<Label> labels = render(world, draw_moment(world, 0)).truth.labels;
      EXPECT_GT(std::ranges::count(labels.values(), field.floor.color), 61 * 47 / 20) << seed;
    }
  }
}

}  // namespace
}  // namespace ocellus::sim
