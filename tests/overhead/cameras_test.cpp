// Overhead geometry, against the renderer's truth and on real frames.

#include <map>
#include <set>

#include "cli/json_lines.hpp"
#include "cli/program.hpp"
#include "formats/refusal.hpp"
#include "ocellus/core/statistics.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/field/pitch.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "ocellus/formats/ssl_packets.hpp"
#include "ocellus/io/picture.hpp"
#include "ocellus/io/udp.hpp"
#include "ocellus/vision/field_merge.hpp"
#include "support/from_above.hpp"

namespace ocellus::test {
namespace {

constexpr int kRobots = 8;

auto has_problem(const char* code) {
  return testing::Contains(testing::Field(&Problem::code, code));
}

// A practice field, so that a small frame shows its robots well.
Field lab_field() { return with_pitch(preset_field("ssl-b").value(), {3.2, 2.2}); }

sim::World lab(const Field& field = lab_field()) {
  return sim::draw_world(field, View::kOverhead, {800, 600}, 2);
}

void expect_targets(const RobotTally& tally, double reach = 0.005) {
  EXPECT_EQ(tally.right, tally.robots);
  EXPECT_EQ(tally.invented, 0);
  EXPECT_LT(quantile(tally.position_errors, 1), reach);
  EXPECT_LT(quantile(tally.heading_errors, 1), 1.5 * std::numbers::pi / 180);
}

RobotTally tally_of(const sim::World& world, const Profile& profile) {
  RobotTally tally;
  Vision vision(profile);
  const sim::Moment moment = crowd(world, 50, kRobots);
  tally.add(world, moment, *vision.process(view_of(sim::render(world, moment).frame), 0).value());
  return tally;
}

TEST(Pitch, KeepsPenaltyAreasUnlessItChangesMuch) {
  const Field league = preset_field("ssl-b").value();
  EXPECT_EQ(pitch_of(league), (Vec2{9, 6}));
  EXPECT_EQ(pitch_of(preset_field("vsss").value()), (Vec2{1.5, 1.3}));
  const auto penalty_line = [&](Vec2 size) {
    return with_pitch(league, size).lines.value_or(Lines{}).segments.at(9);
  };
  EXPECT_EQ(penalty_line({8.5, 6.25}), (LineSegment{{3.25, -1}, {3.25, 1}}));
  EXPECT_EQ(penalty_line({4.5, 3}), (LineSegment{{1.75, -0.5}, {1.75, 0.5}}));
  EXPECT_NEAR(with_pitch(league, {4.5, 3}).floor.size.value_or(Vec2{}).x, 5.1, 1e-9);
}

TEST(OverheadCamera, AMeasuredSizeAndHeightsPlaceRobotsAndAreKept) {
  Field real = lab_field();
  real.teams = {{real.label_of("blue").value_or(0), 0.09},
                {real.label_of("yellow").value_or(0), 0.15}};
  const sim::World world = lab(real);
  const Field preset = preset_field("ssl-b").value();
  const Profile profile =
      calibrate_overhead(world, preset, 2, kRobots,
                         {.id = 3, .field_size = Vec2{3.2, 2.2}, .robot_heights = {0.09, 0.15}})
          .value()
          .profile;
  EXPECT_EQ(profile.field, real);
  expect_targets(tally_of(world, profile));

  const Profile saved = parse_profile(to_json(profile), "lab.json").value();
  const Profile again =
      calibrate_colors(preset, render_frames(world, 1), {}, &saved).value().profile;
  EXPECT_EQ(again.field, real);
  EXPECT_EQ(again.camera.overhead, profile.camera.overhead);
  EXPECT_TRUE(again.camera.placement);
}

TEST(OverheadCamera, WallsTopsDoNotBendTheLens) {
  const Field field = preset_field("vsss").value();
  const sim::World world = sim::draw_world(field, View::kOverhead, {640, 480}, 8);
  const Profile profile = calibrate_overhead(world, field, 4, 10).value().profile;
  expect_targets(tally_of(world, profile), 0.0015);
}

TEST(OverheadCamera, RobotsGiveAWrongFieldSizeAwayAndAreStillFound) {
  const sim::World world = lab();
  const Field larger = with_pitch(preset_field("ssl-b").value(), {4.16, 2.86});
  const Calibration calibration = calibrate(larger, render_frames(world, 1)).value();
  const auto problem = std::ranges::find(calibration.problems, "other_field_size", &Problem::code);
  ASSERT_NE(problem, calibration.problems.end());
  EXPECT_THAT(problem->message, testing::ContainsRegex("about 3.[123] by 2.[123] m"));
  Vision vision(calibration.profile);
  const RgbImage frame = sim::render(world, crowd(world, 50, kRobots)).frame;
  EXPECT_EQ(std::ranges::count_if(vision.process(view_of(frame), 0).value()->objects,
                                  [](const SeenObject& seen) { return seen.id.has_value(); }),
            kRobots);
}

TEST(OverheadCamera, TwoHalvesMakeOneField) {
  const sim::World venue = lab();
  const sim::Moment moment = crowd(venue, 50, 2 * kRobots);
  std::vector<Vision> visions;
  std::vector<const Scene*> scenes;
  for (const int side : {1, -1}) {
    // Both cameras' images have +x up. One is told so, and the other its half.
    const sim::World world = over_part(venue, {side, 0});
    const OverheadOptions told = side > 0 ? OverheadOptions{.x_towards = Forward::kUp}
                                          : OverheadOptions{.part = FieldPart{-1, 0}};
    visions.emplace_back(
        calibrate_overhead(world, lab_field(), 2, 2 * kRobots, told).value().profile);
    scenes.push_back(visions.back().process(view_of(sim::render(world, moment).frame), 0).value());
  }
  FieldMerge merge(lab_field());
  const Scene& whole = merge.merge(scenes);
  EXPECT_GT(scenes[0]->objects.size() + scenes[1]->objects.size(), whole.objects.size());
  RobotTally tally;
  tally.add(venue, moment, whole);
  expect_targets(tally);

  EXPECT_THAT(calibrate_overhead(over_part(venue, {1, 0}), lab_field(), 1, kRobots,
                                 {.part = FieldPart{1, 0}, .x_towards = Forward::kDown})
                  .value()
                  .problems,
              has_problem("wrong_part"));
}

// The renderer's own camera model.
std::array<Vec2, 4> corners_in(const sim::World& world) {
  const sim::Camera& camera = world.camera;
  const auto [focal, straightness] = std::get<sim::Lens>(camera.optics);
  std::array<Vec2, 4> pixels{{{1.6, 1.1}, {-1.6, -1.1}, {1.6, -1.1}, {-1.6, 1.1}}};
  for (Vec2& corner : pixels) {
    const sim::Vec3 way = sim::above(corner, 0) - camera.position;
    const Vec2 aside{dot(way, camera.right), dot(way, camera.down)};
    const double angle = std::atan2(norm(aside), dot(way, camera.axis));
    corner =
        camera.centre + focal * std::tan(straightness * angle) / straightness / norm(aside) * aside;
  }
  return pixels;
}

TEST(OverheadCamera, CornersDoWhereNoLineIsDescribedAndLinesStraightenThem) {
  sim::World world = lab();
  std::get<sim::Lens>(world.camera.optics).straightness = 0.6;
  const OverheadOptions options{.field_size = Vec2{3.2, 2.2}, .corners = corners_in(world)};
  const Calibration with_lines =
      calibrate_overhead(world, lab_field(), 1, kRobots, options).value();
  expect_targets(tally_of(world, with_lines.profile));

  Field blank = lab_field();
  blank.lines = Lines{blank.label_of("white").value_or(0)};
  blank.floor.size.reset();
  std::get<sim::Lens>(world.camera.optics).straightness = 1;
  const Calibration without =
      calibrate_overhead(world, blank, 1, kRobots,
                         {.field_size = Vec2{3.2, 2.2}, .corners = corners_in(world)})
          .value();
  EXPECT_THAT(without.problems, has_problem("corners_only"));
  RobotTally tally = tally_of(world, without.profile);
  expect_targets(tally);

  EXPECT_THAT(calibrate_overhead(world, blank, 1, kRobots,
                                 {.field_size = Vec2{6, 2}, .corners = corners_in(world)})
                  .value()
                  .problems,
              has_problem("bad_corners"));
}

using OverheadProgram = Program;

TEST_F(OverheadProgram, SendsWhatItPrints) {
  const sim::World world = lab();
  const sim::Moment moment = crowd(world, 0, kRobots);
  put("a.png", encode_png(sim::render(world, moment).frame).value());
  const std::string calibrate = "calibrate a.png --field ssl-b -o lab.json ";
  UdpSocket listener = UdpSocket::listening_at({"127.0.0.1", 0}).value();
  const std::string run = "run a.png a.png --profile lab.json ";
  const std::string ssl = fmt::format("--ssl 127.0.0.1:{} ", listener.port());

  succeed(calibrate + "--colors-only");
  EXPECT_THAT(refuse(run + ssl), says("no geometry"));
  succeed(calibrate +
          fmt::format("--field-size 3.2x2.2 --camera-id 2 --height {}", world.camera.position.z));
  EXPECT_THAT(succeed(run + "--overlay seen"),
              testing::ContainsRegex("id +heading(.|\n)*robot_blue"));
  EXPECT_THAT(refuse(run + ssl + "--ssl-interface none7"), says("none7", "127.0.0.1"));
  EXPECT_THAT(refuse(run + "--ssl 127.0.0.1", 2), says("HOST:PORT"));
  EXPECT_THAT(refuse(calibrate + "--corners '1,2 3,4'", 2), says("four pixels"));
  EXPECT_THAT(refuse(calibrate + "--field-size 9000x6000", 2), says("in metres"));
  EXPECT_EQ(listener.receive(0).value(), std::nullopt);

  const std::vector<Json> lines = json_lines(succeed(run + ssl + "--ssl-interface lo --json"));
  std::vector<SslDetection> detections;
  std::vector<SslGeometry> geometries;
  while (const std::optional<std::string_view> bytes = listener.receive(0.05).value()) {
    const SslPacket packet = parse_ssl_packet(*bytes).value();
    if (packet.detection) detections.push_back(*packet.detection);
    if (packet.geometry) geometries.push_back(*packet.geometry);
  }
  ASSERT_EQ(geometries.size(), 1);
  EXPECT_EQ(geometries[0].size, (Vec2{3.2, 2.2}));
  ASSERT_EQ(detections.size(), 2);
  EXPECT_EQ(detections[1].stamp.camera, 2);
  EXPECT_EQ(detections[1].stamp.frame, 1);
  EXPECT_NEAR(detections[1].stamp.captured - detections[0].stamp.captured, 1 / 30.0, 1e-4);
  RobotTally tally;
  tally.add(world, moment, {.objects = detections[1].objects});
  expect_targets(tally);
  ASSERT_EQ(lines[1]["objects"].size(), detections[1].objects.size());
  const Json& printed = lines[1]["objects"].back();
  EXPECT_EQ(printed["id"], detections[1].objects.back().id.value_or(-1));
  EXPECT_NEAR(printed["heading"], detections[1].objects.back().heading.value_or(9), 1e-4);
}

// The lab has only an outer rectangle, its light steps up twice, and a hand covers a dot.
TEST_F(OverheadProgram, RealRobotsKeepTheirIds) {
  const std::string frames = SHARED_DATA "/color/ssl-lab-lights";
  if (!std::filesystem::exists(frames)) GTEST_SKIP() << frames << " is absent";
#ifndef NDEBUG
  GTEST_SKIP() << "these large frames take too long unless the build is optimised";
#endif
  const Json learned = Json::parse(succeed(
      fmt::format("calibrate '{}'/00?[159][04].jpg --field ssl-b -o lab.json --json", frames)));
  EXPECT_EQ(learned["geometry"], true);
  std::map<std::string, int> counts;
  for (const Json& line : json_lines(succeed("run '" + frames + "' --profile lab.json --json"))) {
    for (const Json& seen : line["objects"]) {
      if (seen.contains("id")) ++counts[seen["kind"].get<std::string>() + seen["id"].dump()];
    }
  }
  using testing::Pair;
  EXPECT_THAT(counts, testing::ElementsAre(Pair("robot_blue0", 54), Pair("robot_blue4", 54),
                                           Pair("robot_yellow3", 54), Pair("robot_yellow7", 54)));
}

}  // namespace
}  // namespace ocellus::test
