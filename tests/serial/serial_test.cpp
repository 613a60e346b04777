#include <termios.h>

#include "io/scratch.hpp"
#include "ocellus/core/random.hpp"
#include "ocellus/drive/go_to_pose.hpp"
#include "ocellus/drive/trail.hpp"
#include "ocellus/embedded/link.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/formats/scene_packet.hpp"
#include "ocellus/io/serial_body.hpp"
#include "ocellus/sim/simulator.hpp"
#include "terminal.hpp"

namespace ocellus {
namespace {

using embedded::Link;
using embedded::Sighting;
using testing::ElementsAre;
using testing::HasSubstr;
using Bytes = std::vector<std::uint8_t>;

Bytes bytes_in(const auto& packet) { return {packet.data(), packet.data() + packet.size()}; }

ScenePacker junior_packer() {
  return ScenePacker::of({.field = preset_field("rcj-2026").value()}).value();
}

Scene ball_at(Vec2 position) {
  return {.objects = {{.kind = "ball", .pixel = {12, 34}, .position = position, .confidence = 1}}};
}

Link link_after(const auto& packet) {
  Wire wire;
  wire.send(packet);
  Link link;
  link.poll(wire, 0);
  return link;
}

// The checksums are zlib's. A change to these bytes needs a new `kVersion`.
TEST(Packets, HaveTheBytesOfTheManual) {
  EXPECT_EQ(embedded::key_of("123456789"), 0x3926);
  EXPECT_THAT(bytes_in(embedded::command_packet({0.5F, 0, -1})),
              ElementsAre(0x00, 0x05, 0x01, 0x43, 0xf4, 0x01, 0x01, 0x07, 0x18, 0xfc, 0xc2, 0xe4,
                          0x18, 0x59, 0x00));
  EXPECT_THAT(bytes_in(junior_packer().pack(ball_at({0.41, -0.12}), 0.02)),
              ElementsAre(0x00, 0x04, 0x01, 0x53, 0x14, 0x01, 0x07, 0x03, 0x5b, 0x48, 0x03, 0xff,
                          0x0c, 0x02, 0x22, 0x07, 0x9a, 0x01, 0x88, 0xff, 0xb7, 0xb8, 0x03, 0x35,
                          0x05, 0x05, 0xfa, 0xc1, 0xc7, 0x94, 0x00));
}

TEST(Packets, CarryAllOfAScene) {
  Scene scene = ball_at({0.4, -0.1});
  scene.objects.front().confidence = 0.4;
  scene.pose = Pose{{-1.2, 0.3}, 4};
  scene.light.status = LightStatus::kChanged;
  scene.objects.insert(
      scene.objects.end(),
      {{.kind = "obstacle", .position = Vec2{0, 2}},
       {.kind = "ball", .pixel = {5, 6}, .position = Vec2{1, 1}, .confidence = 0.8},
       {.kind = "obstacle", .position = Vec2{0.5, 0}},
       {.kind = "blue_goal", .pixel = {600.4, 7.6}},
       {.kind = "robot_blue", .position = Vec2{3, 4}, .id = 7, .heading = -1.0}});
  const Link link = link_after(junior_packer().pack(scene, 0.0301));
  EXPECT_EQ(link.age_ms(), 31);
  EXPECT_TRUE(link.scene().has_pose && link.scene().wrong_colors && !link.scene().camera_lost);
  EXPECT_FLOAT_EQ(link.scene().pose.x, -1.2F);
  EXPECT_NEAR(link.scene().pose.heading, wrapped(4), 1e-4);
  EXPECT_NEAR(link.find("ball").confidence, 0.8, 0.003);
  EXPECT_FLOAT_EQ(link.find("ball", 1).y, -0.1F);
  EXPECT_FLOAT_EQ(link.find("obstacle").x, 0.5F);
  EXPECT_FLOAT_EQ(link.find("obstacle", 1).y, 2);
  EXPECT_FALSE(link.find("obstacle", 2).seen);
  const Sighting goal = link.find("blue_goal");
  EXPECT_TRUE(goal.seen && !goal.has_position && goal.column == 600 && goal.row == 8);
  const Sighting robot = link.find("robot_blue");
  EXPECT_TRUE(robot.has_id && robot.id == 7 && robot.has_heading && robot.heading == -1);
  EXPECT_TRUE(link.lists("yellow_goal") && !link.find("yellow_goal").seen && !link.lists("bal"));
}

TEST(Packets, HoldTheNamedObjectsInACrowd) {
  Scene scene = ball_at({9, 9});
  scene.pose = Pose{};
  scene.objects.resize(40, {.kind = "robot_blue", .position = Vec2{1, 1}, .id = 1, .heading = 1.0});
  const Link link = link_after(junior_packer().pack(scene, 0));
  EXPECT_FLOAT_EQ(link.find("ball").x, 9);
  EXPECT_TRUE(link.find("robot_blue", 11).seen && !link.find("robot_blue", 12).seen);
}

TEST(Packets, SendNoNumberAsAnother) {
  for (const double wild : {33.0, -1e30, std::nan("")}) {
    Scene scene = ball_at({wild, 0});
    scene.pose = Pose{{0, wild}, 0};
    const Link link = link_after(junior_packer().pack(scene, 0));
    EXPECT_TRUE(link.find("ball").seen && !link.find("ball").has_position);
    EXPECT_FALSE(link.scene().has_pose);
    const auto command = embedded::command_packet({1, static_cast<float>(wild), 0});
    EXPECT_EQ(link_after(command).command().forward, 0);
  }
  EXPECT_FALSE(link_after(junior_packer().pack(ball_at({1, 1}), 65.6)).has_scene());
}

TEST(Packets, RefuseNamesThatShareAKey) {
  Field field = preset_field("rcj-2026").value();
  std::string twin;
  for (int i = 0; embedded::key_of(twin.c_str()) != embedded::key_of("ball"); ++i) {
    twin = fmt::format("goal{}", i);
  }
  field.landmarks.front().name = twin;
  EXPECT_THAT(packet_names(field).error().message, HasSubstr("'ball' and '" + twin));
}

TEST(Link, ForgetsWhatIsOldEvenAsTheClockWraps) {
  for (const std::uint32_t start : {0U, UINT32_MAX - 100}) {
    Wire wire;
    Link link;
    link.poll(wire, start);
    wire.send(junior_packer().pack(ball_at({1, 2}), 0.05));
    wire.send(embedded::command_packet({1, 0, 0}));
    EXPECT_TRUE(link.poll(wire, start));
    for (std::uint32_t ms = 1; ms < 300; ++ms) {
      EXPECT_FALSE(link.poll(wire, start + ms));
      ASSERT_EQ(link.find("ball").seen, ms <= 200) << ms;
      ASSERT_EQ(link.command().forward, ms <= 250 ? 1 : 0) << ms;
    }
  }
}

TEST(Link, BelievesNothingThatWaitedThroughAPause) {
  Wire wire;
  Link link;
  const auto command = embedded::command_packet({1, 0, 0});
  wire.send(junior_packer().pack(ball_at({1, 2}), 0));
  wire.send(command);
  EXPECT_FALSE(link.poll(wire, 1000));
  EXPECT_TRUE(!link.find("ball").seen && link.command().forward == 0);

  wire.write(command.data(), command.size() - 1);
  for (std::uint32_t ms = 1000; ms <= 1300; ms += 10) link.poll(wire, ms);
  wire.bytes.push_back(0);
  link.poll(wire, 1310);
  EXPECT_EQ(link.command().forward, 0);
}

TEST(Link, PassesOverOtherVersionsAndWrongLengths) {
  const auto packet_of = [](const Bytes& content) {
    ScenePacket packet;
    for (const std::uint8_t byte : content) packet.u8(byte);
    packet.seal();
    return packet;
  };
  EXPECT_GT(link_after(packet_of({1, 'C', 9, 9, 0, 0, 0, 0})).command().forward, 0);
  const Link newer = link_after(packet_of({2, 'C', 9, 9, 0, 0, 0, 0}));
  EXPECT_TRUE(newer.hears_other_version() && newer.command().forward == 0);
  for (const Bytes& content : {Bytes{1, 'C', 9, 9}, Bytes{1, 'S', 0, 0, 0, 1, 9, 9, 3}}) {
    const Link link = link_after(packet_of(content));
    EXPECT_TRUE(link.damaged() == 1 && link.command().forward == 0 && !link.has_scene());
  }
}

// What lies between the two zeros is always changed.
Bytes damaged(const Bytes& whole, Random& random) {
  const auto any_byte = [&] { return static_cast<std::uint8_t>(random.bits()); };
  Bytes bytes(whole.begin() + 1, whole.end() - 1);
  const std::size_t at = 1 + random.below(bytes.size() - 1);
  const auto place = bytes.begin() + static_cast<std::ptrdiff_t>(at);
  switch (random.below(7)) {
    case 0:
      bytes[random.below(bytes.size())] ^= 1U << random.below(8);
      break;
    case 1:
      bytes.erase(place);
      break;
    case 2:
      bytes.insert(place, any_byte());
      break;
    case 3:  // A start in mid-packet.
      bytes.erase(bytes.begin(), place);
      break;
    case 4:
      bytes.erase(place, bytes.end());
      break;
    case 5:  // Many wrong bytes in sound stuffing, which leaves it all to the checksum.
      for (std::size_t i = 0, next_zero = 0; i < bytes.size(); ++i) {
        if (i == next_zero) {
          next_zero += bytes[i];
        } else if (i > 2) {
          bytes[i] = 1 + random.below(255);
        }
      }
      break;
    default:
      bytes.resize(random.below(300));
      std::ranges::generate(bytes, any_byte);
  }
  if (random.below(4) > 0) bytes.insert(bytes.begin(), 0);
  if (random.below(4) > 0) bytes.push_back(0);
  return bytes;
}

TEST(SerialLine, AcceptsNoneOf100000DamagedPacketsAndEveryWholeOneAfter) {
  constexpr int kBatch = 10;  // Few enough for a terminal's buffer.
  Terminal terminal;
  SerialPort port(terminal.device(), 115200);
  ScenePacker packer = junior_packer();
  Random random(1);
  Link link;
  for (int batch = 0; batch < 100'000 / kBatch; ++batch) {
    Bytes line;
    std::vector<float> sent;
    for (int i = 0; i < kBatch; ++i) {
      const Vec2 place{random.uniform(-3, -1), random.uniform(-3, 3)};
      const Bytes bad = damaged(bytes_in(packer.pack(ball_at(place), 0)), random);
      sent.push_back(static_cast<float>(1 + random.below(3000)) / 1000);
      const Bytes good = bytes_in(packer.pack(ball_at({sent.back(), 0}), 0));
      line.insert(line.end(), bad.begin(), bad.end());
      line.insert(line.end(), good.begin(), good.end());
    }
    ASSERT_TRUE(port.send(line, batch));
    std::vector<float> read;
    Wire one;
    for (Wire& wire = terminal.arrived(line.size()); wire.available() > 0;) {
      one.bytes.push_back(wire.read());
      if (link.poll(one, 0)) read.push_back(link.find("ball").x);
    }
    ASSERT_EQ(read, sent) << batch;
  }
  EXPECT_GT(link.damaged(), 99'000);
}

class Port : public Scratch {};

TEST_F(Port, SendsNoMoreThanTheRateAllows) {
  Terminal terminal;
  SerialPort port(terminal.device(), 9600);
  const Bytes packet(48, 1);  // 50 ms.
  for (int frame = 0; frame < 100; ++frame) {
    ASSERT_TRUE(port.send(packet, frame / 100.0));
    ASSERT_LE(port.delay_of(0, frame / 100.0), SerialPort::kLongestWait + 0.05);
  }
  EXPECT_EQ(port.dropped(), 79);
  EXPECT_EQ(terminal.arrived(21 * 48).available(), 21 * 48);
  termios mode{};
  ::tcgetattr(terminal.number(), &mode);
  EXPECT_EQ(::cfgetospeed(&mode), B9600);
}

TEST_F(Port, DropsWhatADeviceDoesNotTake) {
  Terminal terminal;
  SerialPort port(terminal.device(), 115200);
  ScenePacker packer = junior_packer();
  const auto send = [&](int frame) {
    const ScenePacket packet = packer.pack(ball_at({frame / 1000.0, 0}), 0);
    return port.send({packet.data(), packet.size()}, frame);
  };
  for (int frame = 0; frame < 9999; ++frame) ASSERT_TRUE(send(frame));
  EXPECT_GT(port.dropped(), 0);
  terminal.arrived().bytes.clear();
  ASSERT_TRUE(send(9999));
  Link link;
  link.poll(terminal.arrived(30), 0);
  EXPECT_FLOAT_EQ(link.find("ball").x, 9.999F);
}

TEST_F(Port, FindsADeviceAgainAfterItWasUnplugged) {
  SerialPort port("robot", 115200);
  const Bytes packet{1, 2, 3};
  EXPECT_THAT(port.send(packet, 0).error().message, HasSubstr("cannot open robot"));
  for (const double now : {1, 2}) {
    {
      Terminal terminal;
      std::filesystem::create_symlink(terminal.device(), "robot");
      ASSERT_TRUE(port.send(packet, now));
      EXPECT_THAT(terminal.arrived(3).bytes, ElementsAre(1, 2, 3));
      std::filesystem::remove("robot");
    }
    EXPECT_THAT(port.send(packet, now + 0.1).error().message, HasSubstr("robot was lost"));
  }
}

TEST_F(Port, WritesIntoNoFile) {
  put("notes.txt", "mine");
  EXPECT_EQ(SerialPort("notes.txt", 115200).send(Bytes{1}, 0).error().code, "not_a_port");
  EXPECT_EQ(bytes_of("notes.txt"), "mine");
  EXPECT_THAT(SerialPort("notes.txt", 1234).connect(0).error().message, HasSubstr("9600, 19200"));
}

/// A simulated robot behind a pseudo-terminal, whose firmware is the Arduino library's `Link`. Its
/// clock runs slow, and wraps in the first second.
struct WiredRobot {
  void cycle() {
    now += 0.01;
    clock_ms += 9.96;
    link.poll(terminal.arrived(), static_cast<std::uint32_t>(std::llround(clock_ms)));
    const auto [forward, left, spin] = link.command();
    // The simulator is told on every turn, so only the `Link` can be what stops it.
    ASSERT_TRUE(simulator.body().drive({forward, left, spin}, now));
    if (const auto wheels = simulator.body().sense(now)->wheels; !wheels.empty()) {
      embedded::Ticks ticks = latest = wheels.back().ticks;
      for (std::size_t i = 0; i < ticks.size(); ++i) ticks[i] -= at_start[i];
      link.send_wheels(terminal, ticks, static_cast<float>(*wheels.back().gyro + gyro_offset));
    }
    const Senses senses = body.sense(now).value();
    for (const WheelReading& reading : senses.wheels) {
      EXPECT_NEAR(reading.time, now - 0.01, 0.0101);
      trail.add(reading);
    }
  }

  void restart() {
    link = Link();
    clock_ms = 0;
    at_start = latest;
    gyro_offset = 2;
  }

  Chassis chassis = sim::draw_physique(sim::Wheels::kThreeOmni, 0.09, 0).chassis;
  sim::Simulator simulator{
      sim::draw_world(preset_field("rcj-2026").value(), View::kMirror, {64, 48}, 1),
      {},
      {chassis},
      {.frames = false}};
  Terminal terminal;
  SerialBody body{SerialPort(terminal.device(), 115200), chassis};
  Trail trail{chassis};
  Link link;
  double now = 0;
  double clock_ms = UINT32_MAX - 500.0;
  embedded::Ticks latest{};
  embedded::Ticks at_start{};
  double gyro_offset = 0;
};

TEST(SerialBody, DrivesASimulatedRobotToAPoseThroughARestart) {
  WiredRobot robot;
  GoToPose driver(robot.chassis);
  const Pose goal{{0.6, -0.4}, 2};
  ASSERT_TRUE(robot.body.sense(0));
  robot.cycle();
  const double gyro = *robot.trail.at(1).value().gyro;
  for (int i = 0; i < 400; ++i) {
    if (i == 100) robot.restart();
    const Pose pose = robot.trail.at(robot.now).value().odometry;
    ASSERT_TRUE(robot.body.drive(driver.steer(pose, goal, 0.01), robot.now));
    robot.cycle();
  }
  const Pose reached = robot.simulator.moment().robot;
  EXPECT_LT(norm(reached.position - goal.position), 0.03);
  EXPECT_NEAR(reached.heading, goal.heading, 0.05);
  EXPECT_NEAR(wrapped(*robot.trail.at(9).value().gyro - gyro), goal.heading, 0.05);
}

TEST(SerialBody, TheRobotStopsWhenCommandsDo) {
  WiredRobot robot;
  ASSERT_TRUE(robot.body.sense(0));
  for (int i = 0; i < 200; ++i) {
    ASSERT_TRUE(i >= 50 || robot.body.drive({0.4, 0, 0}, robot.now));
    robot.cycle();
  }
  EXPECT_NEAR(robot.simulator.moment().robot.position.x, 0.4 * (0.5 + Body::kCommandLife), 0.015);
}

}  // namespace
}  // namespace ocellus
