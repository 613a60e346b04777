#include "ocellus/robot/rig.hpp"

#include <gmock/gmock.h>

#include <numbers>

#include "formats/made_profile.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "ocellus/robot/channel_order.hpp"
#include "ocellus/robot/scene_fusion.hpp"
#include "support/allocations.hpp"
#include "support/known_camera.hpp"
#include "support/rendered.hpp"

namespace ocellus::test {
namespace {

using std::numbers::pi;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Cameras, AreAddedAndReplacedByName) {
  Profile first = made_profile(1);
  first.serial = {.baud = 9600};
  Profile rear = made_profile(2, "msl");
  rear.camera.mount = {{-0.1, 0}, pi};
  Profile whole = with_camera(first, made_profile(3), "rear").value();
  whole = with_camera(whole, rear, "rear").value();
  whole = with_camera(whole, made_profile(4), "").value();
  EXPECT_EQ(camera_names(whole), "main, rear");
  EXPECT_EQ(whole.palette, made_profile(4).palette);
  rear.camera.name = "rear";
  rear.serial = first.serial;
  EXPECT_EQ(camera_named(whole, "rear").value(), rear);

  const std::string json = to_json(whole);
  EXPECT_THAT(json, HasSubstr(R"("format": 3)"));
  EXPECT_EQ(parse_profile(json, "robot.json").value(), whole);
  EXPECT_EQ(parse_profile(to_json(first, json), "robot.json").value(), first);
}

TEST(Cameras, NeedNamesThatTellThemApart) {
  Profile whole = with_camera(std::nullopt, made_profile(1), "front").value();
  EXPECT_TRUE(camera_named(whole, ""));
  whole = with_camera(whole, made_profile(2), "rear").value();
  EXPECT_THAT(camera_named(whole, "").error().message, HasSubstr("(front, rear)"));
  EXPECT_FALSE(with_camera(whole, made_profile(3), ""));
  EXPECT_THAT(camera_named(whole, "Rear").error().message, HasSubstr("no camera 'Rear'"));
  for (const char* name : {"../up", "a=b", "2", "two words"}) {
    EXPECT_FALSE(with_camera(whole, made_profile(3), name)) << name;
  }
  whole.other_cameras[0].camera.name = "front";
  EXPECT_THAT(parse_profile(to_json(whole), "robot.json").error().message,
              HasSubstr("other_cameras[0] needs a camera.name"));
}

class Fusion : public testing::Test {
 protected:
  static Scene at(PoseStatus status, std::optional<Pose> pose, std::vector<Pose> candidates = {}) {
    return {.pose = pose, .localisation = {status, pose, 0.02, 0.02, 0.9, std::move(candidates)}};
  }
  static Scene with_ball(std::optional<Vec2> position, double error, double confidence, int track) {
    return {.objects = {{.kind = "ball",
                         .position = position,
                         .confidence = confidence,
                         .track = track,
                         .position_error = error}}};
  }
  const Scene& fuse(const Scene* a, const Scene* b) {
    fusion_.fuse(std::array{a, b}, fused_);
    return fused_;
  }

  SceneFusion fusion_{preset_field("rcj-2020").value()};
  Scene fused_;
};

TEST_F(Fusion, WeighsABallByItsErrorsAndKeepsItsTrackAcrossCameras) {
  const Scene near = with_ball(Vec2{0.50, 0}, 0.01, 0.8, 7);
  const Scene far = with_ball(Vec2{0.55, 0}, 0.02, 0.9, 3);
  const int track = fuse(&near, nullptr).objects.at(0).track;
  ASSERT_EQ(fuse(&near, &far).objects.size(), 1U);
  EXPECT_NEAR(fused_.objects[0].position->x, 0.51, 1e-4);
  EXPECT_EQ(fused_.objects[0].confidence, 0.9);
  EXPECT_THAT(fuse(nullptr, nullptr).objects, IsEmpty());
  EXPECT_EQ(fuse(nullptr, &far).objects.at(0).track, track);
}

TEST_F(Fusion, NeverMakesTwoBallsOrAveragesAFalseOneIn) {
  const Scene real = with_ball(Vec2{0.5, 0}, 0.01, 0.9, 1);
  for (const Scene& other : {with_ball(Vec2{-0.5, 0}, 0.01, 0.6, 1), with_ball({}, 0, 0.6, 1)}) {
    ASSERT_EQ(fuse(&other, &real).objects.size(), 1U);
    EXPECT_EQ(fused_.objects[0].position, (Vec2{0.5, 0}));
  }
}

TEST_F(Fusion, LetsOneCameraSettleTheHalfForAnother) {
  const Pose truth{{0.4, 0.2}, 3.1};
  const Scene sure = at(PoseStatus::kSeen, Pose{{0.41, 0.2}, -3.13});
  const Scene torn = at(PoseStatus::kAmbiguous, {}, {{{-0.4, -0.2}, 3.1 - pi}, truth});
  EXPECT_FALSE(fuse(nullptr, &torn).pose);
  EXPECT_NEAR(wrapped(fuse(&sure, &torn).pose.value().heading - pi), 0, 0.02);
  EXPECT_NEAR(fuse(nullptr, &torn).pose.value().position.x, 0.4, 1e-9);
  EXPECT_EQ(fused_.localisation.status, PoseStatus::kSeen);
  fused_.time += 1;
  EXPECT_FALSE(fuse(nullptr, &torn).pose);
}

TEST_F(Fusion, StaysWithOneOfTwoCamerasThatDisagree) {
  const Scene one = at(PoseStatus::kSeen, Pose{{0.4, 0.2}, 0});
  Scene other = at(PoseStatus::kSeen, Pose{{0.4, 0.2}, 1.5});
  other.localisation.support = 1;
  fuse(&one, nullptr);
  EXPECT_EQ(fuse(&one, &other).pose.value().heading, 0);
  EXPECT_TRUE(fusion_.disagreed());
}

/// Three like cameras on one robot: ahead, half left and behind.
class Rigged : public testing::Test {
 protected:
  static const sim::World& world() {
    static const sim::World made =
        world_with_known_camera(preset_field("rcj-2020").value(), View::kForward, 3);
    return made;
  }

  static const Profile& profile() {
    static const Profile made = [] {
      Profile one = calibrate_colors(world().field, render_frames(world(), 6)).value().profile;
      one.camera = known_camera(world());
      Profile whole = one;
      for (const auto& [name, mount] :
           {std::pair{"left", Mount{{0, 0.05}, 0.5}}, {"rear", Mount{{-0.04, -0.02}, pi}}}) {
        one.camera.mount = mount;
        whole = with_camera(whole, one, name).value();
      }
      return whole;
    }();
    return made;
  }

  static RgbImage frame_of(int camera, Vec2 ball) {
    const Mount& mount = profile().camera_at(camera).camera.mount;
    return sim::render(world(),
                       {.robot = {kRobot.to_field(mount.position), kRobot.heading + mount.heading},
                        .balls = {{0, kRobot.to_field(ball)}}})
        .frame;
  }

  static std::vector<SeenObject> balls_in(const Scene& scene) {
    std::vector<SeenObject> balls = scene.objects;
    std::erase_if(balls, [](const SeenObject& object) { return object.kind != "ball"; });
    return balls;
  }

  static constexpr Pose kRobot{{0.1, -0.1}, 0.2};
  Rig rig_{profile()};
};

TEST_F(Rigged, GivesOneBallAndOnePoseInTheRobotFrame) {
  double time = 0;
  for (const auto& [ball, seers] : {std::pair{Vec2{0.5, 0.15}, 2}, {Vec2{-0.5, 0.05}, 1}}) {
    int seen = 0;
    for (int camera = 0; camera < 3; ++camera) {
      const Scene& own = *rig_.look(camera, view_of(frame_of(camera, ball)), time).value();
      seen += static_cast<int>(balls_in(own).size());
      if (own.pose) {
        EXPECT_LT(norm(own.pose->position - kRobot.position), 0.06) << camera;
      }
    }
    EXPECT_EQ(seen, seers);
    const Scene& scene = rig_.merge();
    ASSERT_EQ(balls_in(scene).size(), 1U);
    EXPECT_LT(norm(balls_in(scene)[0].position.value() - ball), 0.03);
    EXPECT_EQ(rig_.camera_of(balls_in(scene)[0]) == 2, ball.x < 0);
    EXPECT_LT(norm(scene.pose.value().position - kRobot.position), 0.03);
    EXPECT_NEAR(scene.pose->heading, kRobot.heading, 0.03);
    time += 1;
  }
}

TEST_F(Rigged, MapsPixelsThroughAMount) {
  const CameraSetup& rear = profile().camera_at(2).camera;
  const Vec2 own = rear.placed()->floor_point({100, 120}).value();
  const Vec2 mounted = in_robot_frame(rear).placed()->floor_point({100, 120}).value();
  EXPECT_LT(norm(mounted - (Vec2{-0.04, -0.02} - own)), 1e-9);
}

TEST_F(Rigged, GoesOnWithoutALostCameraAndAllocatesNothing) {
  const RgbImage ahead = frame_of(0, {-0.5, 0.05});
  const RgbImage behind = frame_of(2, {-0.5, 0.05});
  const auto turn = [&](double time) {
    EXPECT_TRUE(rig_.look(0, view_of(ahead), time) && rig_.look(2, view_of(behind), time + 0.01));
    return rig_.merge().objects.size();
  };
  for (int i = 0; i < 20; ++i) turn(i / 30.0);
  const std::size_t before = allocations();
  for (int i = 20; i < 30; ++i) EXPECT_GT(turn(i / 30.0), 0U);
  EXPECT_EQ(allocations(), before);

  rig_.lose(2, 1);
  ASSERT_TRUE(rig_.look(0, view_of(ahead), 1));
  const Scene& half = rig_.merge();
  EXPECT_THAT(half.events, ElementsAre("source_lost"));
  EXPECT_THAT(balls_in(half), IsEmpty());
  EXPECT_TRUE(half.pose);
  rig_.lose(0, 1.1);
  const Scene& blind = rig_.merge();
  EXPECT_THAT(blind.objects, IsEmpty());
  EXPECT_FALSE(blind.pose);
  turn(1.2);
  EXPECT_THAT(rig_.merge().events, IsEmpty());
}

TEST_F(Rigged, NoticesAWrongMount) {
  const RgbImage ahead = frame_of(0, {0.5, 0});
  int told = 0;
  for (int i = 0; i < 20; ++i) {
    ASSERT_TRUE(rig_.look(0, view_of(ahead), 0.1 * i) && rig_.look(2, view_of(ahead), 0.1 * i));
    told += std::ranges::count(rig_.merge().events, "cameras_disagree");
  }
  EXPECT_EQ(told, 1);
}

TEST_F(Rigged, NoticesSwappedChannels) {
  const RgbImage frame = frame_of(0, {0.4, 0});
  ImageView view = view_of(frame);
  EXPECT_THAT(rig_.look(1, view, 0).value()->events, IsEmpty());
  view.format = PixelFormat::kBgr;
  EXPECT_THAT(rig_.look(0, view, 0).value()->events, Contains("channels_swapped"));
}

TEST(OverheadRig, MakesOneFieldOfTwoHalves) {
  sim::World world =
      sim::draw_world(preset_field("rcj-2020").value(), View::kOverhead, {240, 240}, 3);
  const auto above = [&](float x) {
    world.camera = {{240, 240}, {120, 120}, sim::Lens{240}, {x, 0, 1.6F},
                    {0, 0, -1}, {1, 0, 0},  {0, -1, 0}};
    return world;
  };
  const std::array worlds{above(-0.5F), above(0.5F)};
  const auto frame_of = [&](int camera, double x) {
    return sim::render(worlds.at(camera), {.balls = {{0, {x, 0.1}}}}).frame;
  };
  const std::array frames{frame_of(0, -0.3), frame_of(0, -0.6), frame_of(0, 0.1)};
  Profile one = calibrate_colors(world.field, frames, {.view = View::kOverhead}).value().profile;
  one.camera = known_camera(worlds[0]);
  Profile other = one;
  other.camera = known_camera(worlds[1]);
  Rig rig(with_camera(one, other, "east").value());
  for (const double x : {-0.6, 0.1, 0.6}) {
    for (const int camera : {0, 1}) ASSERT_TRUE(rig.look(camera, view_of(frame_of(camera, x)), x));
    std::vector<SeenObject> balls = rig.merge().objects;
    std::erase_if(balls, [](const SeenObject& object) { return object.kind != "ball"; });
    ASSERT_EQ(balls.size(), 1U) << x;
    EXPECT_LT(norm(balls[0].position.value() - Vec2{x, 0.1}), 0.01);
  }
}

}  // namespace
}  // namespace ocellus::test
