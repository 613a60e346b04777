#include <bit>

#include "cli/json_lines.hpp"
#include "cli/program.hpp"
#include "formats/refusal.hpp"
#include "ocellus/core/random.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/formats/ssl_log.hpp"
#include "ocellus/io/udp.hpp"
#include "support/allocations.hpp"

namespace ocellus::test {
namespace {

// The wire format by hand, from the protocol's field numbers. Every value is under 128 long.
std::string key(int number, int type) { return {static_cast<char>(8 * number + type)}; }
std::string whole(int number, int value) { return key(number, 0) + static_cast<char>(value); }
std::string nested(int number, const std::string& bytes) {
  return key(number, 2) + static_cast<char>(bytes.size()) + bytes;
}
template <class Real>
std::string real(int number, Real value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
  return key(number, sizeof value == 4 ? 5 : 1) + std::string(bytes.begin(), bytes.end());
}

std::string packet_by_hand() {
  const std::string ball = real(1, 0.5F) + whole(2, 78) + real(3, 1000.F) + real(4, -250.F) +
                           real(6, 10.F) + real(7, 20.F);
  const std::string robot = real(1, 1.F) + whole(2, 11) + real(3, -2000.F) + real(4, 500.F) +
                            real(5, 1.5F) + real(6, 30.F) + real(7, 40.F) + real(8, 145.F);
  return nested(1, whole(1, 7) + real(2, 100.25) + real(3, 100.5) + whole(4, 2) + nested(5, ball) +
                       nested(6, robot) + real(8, 3.0)) +
         whole(3, 1);
}

constexpr SslStamp kStamp{.camera = 2, .frame = 7, .captured = 100.25, .sent = 100.5};

Scene scene() {
  const SeenObject robot{.kind = "robot_yellow",
                         .pixel = {30, 40},
                         .position = Vec2{-2, 0.5},
                         .confidence = 1,
                         .id = 11,
                         .heading = 1.5};
  SeenObject nameless = robot;
  nameless.id.reset();
  return {.time = 3,
          .objects = {{.kind = "ball",
                       .pixel = {10, 20},
                       .box = {5, 15, 14, 24},
                       .position = Vec2{1, -0.25},
                       .confidence = 0.5},
                      nameless,
                      robot}};
}

Profile overhead_profile() {
  Profile profile{preset_field("ssl-b").value()};
  profile.camera = {View::kOverhead, {2448, 2048}};
  profile.camera.overhead.id = 2;
  profile.camera.optics = Pinhole{{1000, 1000, {1200, 1030}}, {-0.02}};
  profile.camera.placement = {
      {{0.3, -0.2, 4.5}, rotation({0.05, -0.1, 0.2}) * diagonal({1, -1, -1})}};
  return profile;
}

TEST(SslPackets, AreTheBytesThatTheProtocolGives) {
  SslDetectionWriter writer(preset_field("ssl-b").value());
  const Scene seen = scene();
  const std::size_t before = allocations();
  const std::string_view bytes = writer.write(seen, kStamp);
  EXPECT_EQ(allocations(), before);
  EXPECT_EQ(bytes, packet_by_hand());

  const SslDetection read =
      parse_ssl_packet(packet_by_hand()).value().detection.value_or(SslDetection{});
  ASSERT_EQ(read.objects.size(), 2);
  EXPECT_EQ(read.stamp.captured, 100.25);
  EXPECT_EQ(read.objects[1].kind, "robot_yellow");
  EXPECT_EQ(read.objects[1].id, 11);
  EXPECT_EQ(read.objects[1].position, (Vec2{-2, 0.5}));
  EXPECT_FALSE(parse_ssl_packet(nested(1, whole(1, 7))));
}

TEST(SslPackets, NameTheLinesAndSizesOfEachLeague) {
  Profile profile = overhead_profile();
  const auto sent = [&] {
    return parse_ssl_packet(ssl_geometry_packet(ssl_geometry_of(profile).value()))
        .value()
        .geometry.value_or(SslGeometry{});
  };
  const SslGeometry division_b = sent();
  EXPECT_EQ(division_b.goal, (Vec2{0.18, 1}));
  EXPECT_EQ(division_b.margin, (Vec2{0.3, 0.3}));
  EXPECT_EQ(division_b.penalty_area, (Vec2{1, 2}));
  for (const auto& [name, line, width] : division_b.segments) {
    EXPECT_FALSE(name.starts_with("Line")) << name;
    if (name != "LeftFieldLeftPenaltyStretch") continue;
    EXPECT_EQ(line.from + line.to, (Vec2{-8, -2}));
  }
  profile.field = preset_field("ssl-a").value();
  EXPECT_EQ(sent().goal, (Vec2{0.18, 1.8}));
  profile.field = preset_field("vsss").value();
  EXPECT_EQ(sent().goal, (Vec2{0.1, 0.4}));

  profile.other_cameras = {overhead_profile()};
  EXPECT_EQ(ssl_geometry_of(profile).error().code, "same_camera_id");
}

TEST(SslPackets, ACameraInTheLeaguesModelShowsTheFieldWhereOursDoes) {
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    Profile profile = overhead_profile();
    Camera ours = camera_of(profile.camera).value();
    ours.mounting.axes = rotation({0, 0, 0.33 * trial}) * ours.mounting.axes;
    profile.camera.placement = {ours.mounting};
    const SslCamera theirs = ssl_geometry_of(profile).value().cameras.at(0);
    const Vec3 place{random.uniform(-3, 3), random.uniform(-3, 3), 0.145};
    const Vec3 axis{theirs.turn[0], theirs.turn[1], theirs.turn[2]};
    const Vec3 seen =
        place + 2 * cross(axis, cross(axis, place) + theirs.turn[3] * place) + theirs.shift;
    const Vec2 d = (ours.pixel(place).value_or(Vec2{}) - theirs.centre) / theirs.focal;
    const Vec2 miss = (1 + theirs.distortion * dot(d, d)) * d - Vec2{seen.x, seen.y} / seen.z;
    EXPECT_LT(theirs.focal * norm(miss), 1);
  }
}

TEST(Udp, AGroupIsReachedThroughTheInterfaceThatIsGiven) {
  UdpSocket listener = UdpSocket::listening_at({"239.255.77.1", 0, "lo"}).value();
  ASSERT_TRUE(
      UdpSocket::sending_to({"239.255.77.1", listener.port(), "127.0.0.1"}).value().send("hello"));
  EXPECT_EQ(listener.receive(2).value(), "hello");
  for (const char* text : {"host", ":1", "host:", "host:0", "host:65536", "host:1x", "::1:5"}) {
    EXPECT_FALSE(parse_udp_address(text)) << text;
  }
}

using Ssl = Program;

TEST_F(Ssl, TheLeaguesOwnDefinitionsDecodeOurPackets) {
  const char* const checkout = std::getenv("OCELLUS_SSL_VISION");
  if (checkout == nullptr) GTEST_SKIP() << "OCELLUS_SSL_VISION names no checkout of ssl-vision";
  const auto decoded = [&](std::string_view bytes) {
    put("packet", bytes);
    const Outcome outcome =
        shell(fmt::format("protoc --decode=SSL_WrapperPacket -I '{}/src/shared/proto' "
                          "messages_robocup_ssl_wrapper.proto <packet",
                          checkout));
    EXPECT_EQ(outcome.err, "");
    EXPECT_THAT(outcome.out, testing::Not(testing::ContainsRegex("\n *[0-9]+[: ]")))
        << "a field is unknown";
    return outcome.out;
  };
  const Profile profile = overhead_profile();
  EXPECT_THAT(decoded(SslDetectionWriter(profile.field).write(scene(), kStamp)),
              says("frame_number: 7", "camera_id: 2", "robots_yellow {", "robot_id: 11", "x: -2000",
                   "orientation: 1.5", "height: 145", "source: SSL_SOURCE_OTHER"));
  EXPECT_THAT(decoded(ssl_geometry_packet(ssl_geometry_of(profile).value())),
              says("field_length: 9000", "goal_width: 1000", "penalty_area_depth: 1000",
                   "center_circle_radius: 500", "type: RightFieldRightPenaltyStretch",
                   "type: CenterCircle", "ball_radius: 21.5", "principal_point_y: 1030",
                   "derived_camera_world_tz: 4500", "pixel_image_width: 2448"));
}

std::string record(int type, const std::string& bytes, std::optional<std::uint32_t> length = {}) {
  std::string header = std::string(11, '\0') + static_cast<char>(type);
  for (const unsigned shift : {24U, 16U, 8U, 0U}) {
    header += static_cast<char>(length.value_or(bytes.size()) >> shift);
  }
  return header + bytes;
}

std::string log_of(const std::string& records) {
  return std::string("SSL_LOG_FILE\0\0\0\1", 16) + records;
}

TEST_F(Ssl, ALogIsReadPastDamageAndUpToACut) {
  const std::string log =
      log_of(record(4, packet_by_hand()) + record(3, "referee") + record(4, "\xff\xff") +
             record(6, std::string(100000, 'i')) +
             record(2, packet_by_hand() + nested(2, whole(9, 1))) + record(4, packet_by_hand()));
  put("whole.log", log);
  EXPECT_THAT(succeed("ssl read whole.log"),
              says("3 vision packets", "2 other records", "of ids 11"));
  put("cut.log", log.substr(0, log.size() - 3));
  shell("gzip -k whole.log && head -c -6 whole.log.gz >cut.log.gz");
  EXPECT_EQ(succeed("ssl read whole.log.gz --json"), succeed("ssl read whole.log --json"));
  for (const std::string name : {"cut.log", "cut.log.gz"}) {
    const Outcome outcome = ocellus("ssl read --json " + name);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_GE(json_lines(outcome.out).size(), 2);
    EXPECT_THAT(outcome.err, says(name, "cut short", "1 damaged packet"));
  }
}

TEST_F(Ssl, WhatIsNoLogIsRefusedByName) {
  put("empty", "");
  put("newer", std::string("SSL_LOG_FILE\0\0\0\2", 16));
  put("huge", log_of(record(4, "", 2'000'000'000)));
  put("negative", log_of(record(3, "", 0xffffffff)));
  put("garbled", "\x1f\x8b\x08" + std::string(40, '\xff'));
  for (const auto& [name, cause] : {std::pair("empty", "not an SSL log"),
                                    {"newer", "version 2"},
                                    {"huge", "at byte 16"},
                                    {"negative", "-1 bytes"},
                                    {"garbled", "damaged"},
                                    {"absent", "No such file"},
                                    {".", "directory"}}) {
    EXPECT_THAT(refuse(fmt::format("ssl read {}", name)), says(name, cause));
  }
}

TEST_F(Ssl, ASimulatorsCaptureHasTheCountsThatCameWithIt) {
  const std::string path = SHARED_DATA "/motion/grsim-capture/simulated-3s.log";
  if (!std::filesystem::exists(path)) GTEST_SKIP() << path << " is absent";
  EXPECT_THAT(succeed("ssl read '" + path + "'"),
              says("692 vision packets", "24 with geometry", "12.000 x 9.000 m", "18 lines",
                   "1 camera calibration", "2619 detections", "2595 detections"));
  std::vector<Json> places;
  for (const Json& line : json_lines(succeed("ssl read --json '" + path + "'"))) {
    for (const Json& seen : line["detection"]["objects"]) {
      if (seen["kind"] == "robot_blue" && seen["id"] == 0) places.push_back(seen["position"]);
    }
  }
  ASSERT_FALSE(places.empty());
  EXPECT_NEAR(places.front()[0], -2, 0.001);
  EXPECT_NEAR(places.back()[0], 0.734, 0.001);
  EXPECT_NEAR(places.back()[1], -2.6, 0.001);
}

}  // namespace
}  // namespace ocellus::test
