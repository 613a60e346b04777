#include "ocellus/formats/drive_files.hpp"

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "formats/made_profile.hpp"
#include "formats/refusal.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "ocellus/robot/cameras.hpp"

namespace ocellus {
namespace {

std::string driving_sample() {
  std::ostringstream text;
  text << std::ifstream(SAMPLES "/format-4.json").rdbuf();
  return text.str();
}

std::string as_rows(const DriveLog& log) {
  std::string text;
  for (const auto& [t, pose] : log.poses) {
    text += fmt::format("{} at {} {} {}; ", t, pose.position.x, pose.position.y, pose.heading);
  }
  for (const auto& [t, twist] : log.commands) {
    text += fmt::format("{} go {} {} {}; ", t, twist.forward, twist.left, twist.spin);
  }
  return text;
}

TEST(DriveCsv, ReadsTheSameHoweverItWasSaved) {
  for (const char* text : {
           "t,x,y,theta,fresh,cmd_vx,cmd_vy,cmd_w\n0,1,2,3,1,0.5,0,0\n0.1,1,2,3,0,0,0.5,0\n"
           "0.2,1.5,2,-3,1,,,\n",
           "\xef\xbb\xbfMonday;;\r\n\r\nCMD_W;Cmd_vy;cmd_vx;note;Theta;Y;X;T\r\n;;;a;-3;2;1,5;0,"
           "2\r\n"
           "0;0;0,5;\"b;c\";3;2;1;0\r\n;;;\r\n0;0,5;0;;3;2;1;0,1\r\n",
           "t\tx\ty\ttheta\tcmd_vx\tcmd_vy\tcmd_w\n0\t1\t2\t3\t5e-1\t0\t0\n"
           "0.1\tNaN\tNaN\tNaN\t0\t0.5\t0\n0.2\t1.5\t2\t-3",
       }) {
    EXPECT_EQ(as_rows(parse_drive_csv(text, "a.csv").value().at(0).log),
              "0 at 1 2 3; 0.2 at 1.5 2 -3; 0 go 0.5 0 0; 0.1 go 0 0.5 0; ");
  }
}

TEST(DriveCsv, NamesWhatIsWrong) {
  const auto why = [](std::string_view text) { return refusal(parse_drive_csv(text, "a.csv")); };
  EXPECT_THAT(why("t,x,y\n0,0,0\n"), says("missing_column", "a.csv", "no column theta"));
  EXPECT_THAT(why("t,x,y,theta,cmd_vx,cmd_w\n"), says("no column cmd_vy"));
  EXPECT_THAT(why("t,x,y,theta\n0,1,2,\n"), says("theta is empty"));
  EXPECT_THAT(why(""), says("no column t or x"));
  EXPECT_THAT(why("t,x,y,theta\n"), says("no fresh pose"));
  EXPECT_THAT(why("t,x,y,theta\n0,0,0,0\n1,far,0,0\n"), says("line 3", "x should be", "far"));
  EXPECT_THAT(why("t,x,y,theta\n,0,0,0\n"), says("line 2", "t should be"));
  EXPECT_THAT(why("t,x,y,theta\n0,1,0,5,0,2\n"), says("decimals with a point"));
  EXPECT_THAT(why("t,x,y,theta\n0,1e30,0,0\n"), says("too large"));
  EXPECT_THAT(why(std::string_view("t\0,\0x\0", 6)), says("UTF-16"));
}

TEST(DriveCsv, AMatchIsPredictedRobotByRobotInItsOwnOrder) {
  const auto robots = parse_drive_csv(
      "t,team,id,x,y,theta\n0,1,7,1,0,0\n0,0,3,2,0,0\n0,2,0,3,0,0\n0.02,1,7,1,0,0\n", "m.csv");
  EXPECT_EQ(
      predictions_csv(predict_rows({}, robots.value(), 0.2, true)),
      "t,x,y,theta,team,id\n0,1.000000,0.000000,0.000000,1,7\n0,2.000000,0.000000,0.000000,0,3\n"
      "0,3.000000,0.000000,0.000000,2,0\n0.02,1.000000,0.000000,0.000000,1,7\n");
  std::vector<DriveLog> logs;
  append_logs(*robots, logs);
  EXPECT_EQ(logs.size(), 2);
}

TEST(DriveLogs, PacketsAreTimedByArrivalAndOneCameraKeepsARobot) {
  DriveLogBuilder builder("m.log");
  const auto see = [&](std::uint32_t camera, double received, double x) {
    const SslDetection detection{
        {.camera = camera, .captured = 500.0 * camera},
        {{.kind = "ball", .position = Vec2{}},
         {.kind = "robot_blue", .position = Vec2{x, 0}, .id = 4, .heading = 1}}};
    EXPECT_TRUE(builder.add(SslPacket{detection}, received));
  };
  see(0, 10, 0.1);
  see(1, 10.01, 0.15);
  see(0, 10.02, 0.11);
  see(1, 10.1, 0.2);
  const std::vector<LoggedRobot> robots = std::move(builder).finish().value();
  ASSERT_EQ(robots.size(), 1);
  EXPECT_EQ(robots[0].number, (RobotNumber{RobotNumber::kBlue, 4}));
  EXPECT_EQ(as_rows(robots[0].log), "10 at 0.1 0 1; 10.02 at 0.11 0 1; 10.1 at 0.2 0 1; ");
}

TEST(DriveLogs, ARecordingGivesPosesAsTheyArrivedAndCommands) {
  DriveLogBuilder builder("r.mcap");
  for (const Recorded& message : std::vector<Recorded>{
           RecordedSense{1.1}, RecordedScene{1, R"({"pose": [1, 2, 3], "objects": []})"},
           RecordedCommand{1.1, {1, 0, 0}}, RecordedScene{1.05, R"({"pose": null, "objects": []})"},
           TimedPose{{{1, 2.5}, 3}, 1.2}}) {
    EXPECT_TRUE(builder.add(message));
  }
  EXPECT_THAT(refusal(builder.add(RecordedScene{2, "{}"})), says("r.mcap", "objects"));
  EXPECT_EQ(as_rows(std::move(builder).finish().value().at(0).log),
            "1.1 at 1 2 3; 1.2 at 1 2.5 3; 1.1 go 1 0 0; ");
}

TEST(DriveProfile, TheFourthFormatStaysReadableAndMeansTheSame) {
  const Profile profile = parse_profile(driving_sample(), "sample").value();
  EXPECT_EQ(to_json(profile), driving_sample());
  EXPECT_THAT(refusal(check_has_colors(profile)), says("only driving"));

  // The saved weights depend on the features, so this answer of format 4 must never change.
  PosePredictor predictor(profile.drive.value());
  for (int i = 0; i < 60; ++i) {
    predictor.add_input(i / 30.0, {0.5, 0.01 * i, 0.2});
    predictor.add_pose(i / 30.0, {{0.014 * i, 0.0002 * i * i}, 0.005 * i});
  }
  const PosePrediction prediction = predictor.predict(0.2).value();
  EXPECT_NEAR(prediction.trust, 0.2585, 1e-3);
  EXPECT_NEAR(prediction.pose.position.x, 0.881653, 1e-5);
  EXPECT_NEAR(prediction.pose.position.y, 0.820924, 1e-5);
}

TEST(DriveProfile, DrivingAndCamerasKeepEachOther) {
  const Profile driving = parse_profile(driving_sample(), "sample").value();
  const Profile seeing = made_profile(1);
  const Profile both = with_camera(driving, seeing, "").value();
  EXPECT_EQ(both.drive, driving.drive);
  EXPECT_EQ(both.camera, seeing.camera);
  EXPECT_EQ(with_camera(both, seeing, "").value(), both);
  const Profile two = with_camera(both, camera_alone(both, 0), "rear").value();
  EXPECT_EQ(parse_profile(to_json(two), "two").value(), two);

  // Older programs must refuse such a profile, rather than lose its driving.
  EXPECT_EQ(nlohmann::json::parse(to_json(seeing, to_json(both)))["format"], 4);
  EXPECT_EQ(parse_profile(to_json(seeing, driving_sample()), "over").value(), both);
}

TEST(DriveProfile, DamageIsRefusedByItsKey) {
  for (const auto& [place, value, key] : std::vector<std::array<const char*, 3>>{
           {"/drive/latency", "-1", "drive.latency"},
           {"/drive/slip_map/nodes/3", "[1, 1e9, 0]", "drive.slip_map.nodes"},
           {"/drive/own/networks/0/hidden", "200", "drive.own"},
           {"/drive/own/least", R"("7fc00000")", "drive.own.least"},
           {"/format", "3", "camera"}}) {
    auto json = nlohmann::json::parse(driving_sample());
    json[nlohmann::json::json_pointer(place)] = nlohmann::json::parse(value);
    EXPECT_THAT(refusal(parse_profile(json.dump(), "a.json")), says("damaged", key));
  }
}

}  // namespace
}  // namespace ocellus
