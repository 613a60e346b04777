#include <gmock/gmock.h>

#include "ocellus/embedded/reckoner.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/io/linked_body.hpp"
#include "serial/terminal.hpp"

namespace ocellus {
namespace {

using namespace std::string_view_literals;

UdpSocket listener() { return UdpSocket::listening_at({"127.0.0.1", 0}).value(); }
UdpSocket sender_to(int port) { return UdpSocket::sending_to({"127.0.0.1", port}).value(); }

SeenObject marked(std::string_view kind, int id, Vec2 position) {
  return {.kind = kind, .position = position, .confidence = 1, .id = id, .heading = 0.5};
}

std::string detection(const SslStamp& stamp, std::vector<SeenObject> objects) {
  SslDetectionWriter writer(preset_field("ssl-b").value());
  return std::string(writer.write({.objects = std::move(objects)}, stamp));
}

TEST(SslSimulator, GetsTheLeaguesBytes) {
  UdpSocket simulator = listener();
  SslSimulatorBody body(sender_to(simulator.port()), 3);
  ASSERT_TRUE(body.drive({1, -0.5, 2}, 0));
  // RobotControl{robot_commands{id: 3, move_command{local_velocity{1, -0.5, 2}}}}.
  EXPECT_EQ(simulator.receive(5).value(),
            "\x0a\x15\x08\x03\x12\x11\x12\x0f\x0d\0\0\x80\x3f\x15\0\0\0\xbf\x1d\0\0\0\x40"sv);
  ASSERT_TRUE(body.drive({NAN, 1, 1}, 0));
  EXPECT_EQ(simulator.receive(5).value(), ssl_drive_packet(3, {}, 0));
}

TEST(SslSimulator, HasItsErrorsPassedOn) {
  EXPECT_TRUE(check_ssl_reply("\x12\x02\x08\x03"));
  EXPECT_THAT(check_ssl_reply("\x0a\x0a\x0a\x02NO\x12\x04slow").error().message,
              testing::HasSubstr(R"("NO", "slow")"));
}

TEST(SslWatchedBody, TakesEachRobotFromOneCameraAndDatesItsFrames) {
  const UdpSocket simulator = listener();
  SslSimulatorBody driven(sender_to(simulator.port()), 2);
  UdpSocket vision = listener();
  const UdpSocket camera = sender_to(vision.port());
  SslWatchedBody body(driven, std::move(vision), {.team = 1, .id = 2});
  const auto show = [&](std::uint32_t from, double captured, double x) {
    const std::vector<SeenObject> objects{
        marked("robot_yellow", 2, {x, 0}),
        marked("robot_blue", 2, {3, 1}),
        {.kind = "ball", .position = Vec2{0, 2}, .confidence = 1}};
    EXPECT_TRUE(camera.send(detection({from, 0, captured}, objects)));
  };
  show(0, -1, 1);
  show(1, 500, 1.03);
  EXPECT_TRUE(camera.send("no packet"));
  Senses senses = body.sense(10).value();
  ASSERT_EQ(senses.poses.size(), 1);
  EXPECT_EQ(senses.poses[0].pose.position.x, 1);
  ASSERT_EQ(senses.others.size(), 1);
  EXPECT_EQ(senses.others[0].position, (Vec2{3, 1}));
  EXPECT_EQ(senses.ball, (Vec2{0, 2}));

  show(0, -0.98, 1.25);
  show(0, -0.96, 1.5);
  senses = body.sense(10.05).value();
  ASSERT_EQ(senses.poses.size(), 2);
  EXPECT_NEAR(senses.poses[0].time, 10.02, 1e-9);
  EXPECT_NEAR(senses.poses[1].time, 10.04, 1e-9);

  // A camera that repeats its frame is frozen, and the other takes over.
  show(0, -0.96, 1.5);
  EXPECT_TRUE(body.sense(10.12).value().poses.empty());
  show(1, 900, 2);
  senses = body.sense(10.15).value();
  ASSERT_EQ(senses.poses.size(), 1);
  EXPECT_NEAR(senses.poses[0].time, 10.15, 1e-9);
}

TEST(LinkedBody, SendsASerialRobotItsFixesAndStopsItAtTheEnd) {
  Terminal terminal;
  const int port = listener().port();
  auto body = LinkedBody::open({.serial = terminal.device(),
                                .chassis = round_chassis({}, 0.1, 0.1, 2, 0.001).value(),
                                .vision = UdpAddress{"127.0.0.1", port}})
                  .value();
  ASSERT_TRUE(body->start_split_training(0.05, {}));
  EXPECT_TRUE(sender_to(port).send(detection({}, {marked("robot_blue", 0, {1, -1})})));
  const double now = body->next_cycle().value();
  ASSERT_TRUE(body->sense(now));
  ASSERT_TRUE(body->drive({0.5, 0, 0}, now));

  embedded::Link link;
  embedded::Reckoner reckoner(embedded::Kinematics<float>::differential(0.2F), 0.001F);
  reckoner.update(10, {});
  link.poll(terminal.arrived(15 + 19), 100, reckoner);
  ASSERT_TRUE(reckoner.update(100, {}));
  EXPECT_NEAR(reckoner.pose().y, -1, 1e-3);
  EXPECT_EQ(link.command().forward, 0.5);
  body.reset();
  link.poll(terminal.arrived(15), 110);
  EXPECT_EQ(link.command().forward, 0);
}

TEST(LinkedBody, NeedsOneWayToDriveAndOneToSee) {
  EXPECT_FALSE(LinkedBody::open({}));
  EXPECT_FALSE(LinkedBody::open({.simulator = UdpAddress{"127.0.0.1", listener().port()}}));
  const std::array<double, 2> two_wheels{0, 3};
  EXPECT_FALSE(round_chassis(two_wheels, 0.1, 0.1, 2, 0.001));
}

}  // namespace
}  // namespace ocellus
