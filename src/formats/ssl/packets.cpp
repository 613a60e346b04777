#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ocellus/field/teams.hpp"
#include "ocellus/formats/ssl_packets.hpp"
#include "ocellus/vision/robot_finder.hpp"
#include "shapes.hpp"
#include "ssl/wire.pb.h"

namespace ocellus {
namespace {

constexpr int kOtherSender = 1;  // Neither the league's own programs nor a simulator.
constexpr std::size_t kLongestDatagram = 65535;

float millimetres(double metres) { return static_cast<float>(1000 * metres); }
int whole_millimetres(double metres) { return static_cast<int>(std::lrint(1000 * metres)); }
Vec2 metres(double x, double y) { return Vec2{x, y} / 1000; }
Vec2 metres(const wire::Point& point) { return metres(point.x(), point.y()); }

void put(Vec2 point, wire::Point& to) {
  to.set_x(millimetres(point.x));
  to.set_y(millimetres(point.y));
}

template <class Message>
void put(const SeenObject& object, Vec2 position, Message& to) {
  to.set_confidence(static_cast<float>(object.confidence));
  to.set_x(millimetres(position.x));
  to.set_y(millimetres(position.y));
  to.set_column(static_cast<float>(object.pixel.x));
  to.set_row(static_cast<float>(object.pixel.y));
}

template <class Shape, class Message>
void put_name(const SslLine<Shape>& line, Message& to) {
  to.set_name(line.name);
  to.set_width(millimetres(line.width));
  const auto* const shape = std::ranges::find(kSslShapes, line.name);
  to.set_shape(shape == kSslShapes.end() ? 0 : static_cast<int>(shape - kSslShapes.begin()));
}

void put(const SslGeometry& geometry, wire::Pitch& to) {
  to.set_length(whole_millimetres(geometry.size.x));
  to.set_width(whole_millimetres(geometry.size.y));
  to.set_goal_depth(whole_millimetres(geometry.goal.x));
  to.set_goal_width(whole_millimetres(geometry.goal.y));
  to.set_end_margin(whole_millimetres(geometry.margin.x));
  to.set_margin(whole_millimetres(geometry.margin.y));
  if (geometry.penalty_area) {
    to.set_penalty_depth(whole_millimetres(geometry.penalty_area->x));
    to.set_penalty_width(whole_millimetres(geometry.penalty_area->y));
  }
  if (geometry.ball_radius) to.set_ball_radius(millimetres(*geometry.ball_radius));
  if (geometry.robot_radius) to.set_robot_radius(millimetres(*geometry.robot_radius));
  for (const SslLine<LineSegment>& line : geometry.segments) {
    wire::Segment& segment = *to.add_segments();
    put_name(line, segment);
    put(line.shape.from, *segment.mutable_from());
    put(line.shape.to, *segment.mutable_to());
    to.set_line_width(whole_millimetres(line.width));
  }
  for (const SslLine<LineArc>& line : geometry.arcs) {
    wire::Arc& arc = *to.add_arcs();
    put_name(line, arc);
    put(line.shape.centre, *arc.mutable_centre());
    arc.set_radius(millimetres(line.shape.radius));
    arc.set_from(static_cast<float>(line.shape.from));
    arc.set_to(static_cast<float>(line.shape.to));
    if (line.name == "CenterCircle") to.set_circle_radius(whole_millimetres(line.shape.radius));
  }
}

void put(const SslCamera& camera, wire::Camera& to) {
  to.set_id(camera.id);
  to.set_focal(static_cast<float>(camera.focal));
  to.set_centre_x(static_cast<float>(camera.centre.x));
  to.set_centre_y(static_cast<float>(camera.centre.y));
  to.set_distortion(static_cast<float>(camera.distortion));
  to.set_turn_x(static_cast<float>(camera.turn[0]));
  to.set_turn_y(static_cast<float>(camera.turn[1]));
  to.set_turn_z(static_cast<float>(camera.turn[2]));
  to.set_turn_w(static_cast<float>(camera.turn[3]));
  to.set_shift_x(millimetres(camera.shift.x));
  to.set_shift_y(millimetres(camera.shift.y));
  to.set_shift_z(millimetres(camera.shift.z));
  to.set_columns(camera.size.width);
  to.set_rows(camera.size.height);
  if (!camera.position) return;
  to.set_position_x(millimetres(camera.position->x));
  to.set_position_y(millimetres(camera.position->y));
  to.set_position_z(millimetres(camera.position->z));
}

template <class Message>
SeenObject object_of(std::string_view kind, const Message& from) {
  return {.kind = kind,
          .pixel = {from.column(), from.row()},
          .position = metres(from.x(), from.y()),
          .confidence = from.confidence()};
}

SslDetection detection_of(const wire::Detection& from) {
  SslDetection detection{{from.camera(), from.frame(), from.captured(), from.sent()}};
  for (const wire::Ball& ball : from.balls()) detection.objects.push_back(object_of("ball", ball));
  for (const std::string_view kind : kRobotKinds) {
    for (const wire::Robot& robot : kind == kRobotKinds[0] ? from.blue() : from.yellow()) {
      SeenObject& object = detection.objects.emplace_back(object_of(kind, robot));
      if (robot.has_id()) object.id = static_cast<int>(robot.id());
      if (robot.has_heading()) object.heading = robot.heading();
    }
  }
  return detection;
}

SslCamera camera_of(const wire::Camera& from) {
  SslCamera camera{from.id(),
                   {static_cast<int>(from.columns()), static_cast<int>(from.rows())},
                   from.focal(),
                   {from.centre_x(), from.centre_y()},
                   from.distortion(),
                   {from.turn_x(), from.turn_y(), from.turn_z(), from.turn_w()},
                   0.001 * Vec3{from.shift_x(), from.shift_y(), from.shift_z()}};
  if (from.has_position_z()) {
    camera.position = 0.001 * Vec3{from.position_x(), from.position_y(), from.position_z()};
  }
  return camera;
}

SslGeometry geometry_of(const wire::Geometry& from) {
  const wire::Pitch& pitch = from.pitch();
  SslGeometry geometry{
      metres(pitch.length(), pitch.width()),
      metres(pitch.has_end_margin() ? pitch.end_margin() : pitch.margin(), pitch.margin()),
      metres(pitch.goal_depth(), pitch.goal_width())};
  if (pitch.has_penalty_depth() && pitch.has_penalty_width()) {
    geometry.penalty_area = metres(pitch.penalty_depth(), pitch.penalty_width());
  }
  if (pitch.has_ball_radius()) geometry.ball_radius = pitch.ball_radius() / 1000.0;
  if (pitch.has_robot_radius()) geometry.robot_radius = pitch.robot_radius() / 1000.0;
  for (const wire::Segment& line : pitch.segments()) {
    geometry.segments.push_back(
        {line.name(), {metres(line.from()), metres(line.to())}, line.width() / 1000.0});
  }
  for (const wire::Arc& arc : pitch.arcs()) {
    geometry.arcs.push_back({arc.name(),
                             {metres(arc.centre()), arc.radius() / 1000.0, arc.from(), arc.to()},
                             arc.width() / 1000.0});
  }
  for (const wire::Camera& camera : from.cameras()) geometry.cameras.push_back(camera_of(camera));
  return geometry;
}

// The strict parser would also write its complaint to standard error.
bool parse(std::string_view bytes, google::protobuf::MessageLite& message) {
  return bytes.size() <= kLongestDatagram &&
         message.ParsePartialFromArray(bytes.data(), static_cast<int>(bytes.size())) &&
         message.IsInitialized();
}

}  // namespace

std::string ssl_geometry_packet(const SslGeometry& geometry) {
  wire::Packet packet;
  packet.set_sender(kOtherSender);
  put(geometry, *packet.mutable_geometry()->mutable_pitch());
  for (const SslCamera& camera : geometry.cameras) {
    put(camera, *packet.mutable_geometry()->add_cameras());
  }
  return packet.SerializeAsString();
}

struct SslDetectionWriter::State {
  std::vector<Movable> balls;
  std::vector<Team> teams;
  wire::Packet packet;  // Clearing a message keeps its parts for the next.
  std::string bytes;
};

SslDetectionWriter::SslDetectionWriter(const Field& field)
    : state_(new State{field.movables, teams_of(field)}) {
  wire::Detection& detection = *state_->packet.mutable_detection();
  for (std::size_t i = 0; i < RobotFinder::kMostRobots; ++i) {
    detection.add_blue();
    detection.add_yellow();
  }
  for (std::size_t i = 0; i < field.movables.size(); ++i) detection.add_balls();
  state_->bytes.reserve(kLongestDatagram);
}
SslDetectionWriter::SslDetectionWriter(SslDetectionWriter&&) noexcept = default;
SslDetectionWriter& SslDetectionWriter::operator=(SslDetectionWriter&&) noexcept = default;
SslDetectionWriter::~SslDetectionWriter() = default;

std::string_view SslDetectionWriter::write(const Scene& scene, const SslStamp& stamp) {
  State& s = *state_;
  s.packet.Clear();
  s.packet.set_sender(kOtherSender);
  wire::Detection& detection = *s.packet.mutable_detection();
  detection.set_camera(stamp.camera);
  detection.set_frame(stamp.frame);
  detection.set_captured(stamp.captured);
  detection.set_sent(stamp.sent);
  detection.set_captured_by_camera(scene.time);
  for (const SeenObject& object : scene.objects) {
    if (!object.position) continue;
    if (std::ranges::count(s.balls, object.kind, &Movable::name) > 0) {
      wire::Ball& ball = *detection.add_balls();
      put(object, *object.position, ball);
      ball.set_pixels(static_cast<std::uint32_t>(std::numbers::pi / 4 * object.box.width() *
                                                 object.box.height()));
    }
    const auto team = std::ranges::find(s.teams, object.kind, &Team::kind);
    if (team == s.teams.end() || !object.id || !object.heading) continue;
    wire::Robot& robot =
        object.kind == kRobotKinds[0] ? *detection.add_blue() : *detection.add_yellow();
    put(object, *object.position, robot);
    robot.set_id(*object.id);
    robot.set_heading(static_cast<float>(*object.heading));
    robot.set_height(millimetres(team->height));
  }
  s.packet.SerializeToString(&s.bytes);
  return s.bytes;
}

Result<SslPacket> parse_ssl_packet(std::string_view bytes, bool before_2014) {
  SslPacket packet;
  if (wire::OldPacket old; before_2014 && parse(bytes, old)) {
    if (old.has_detection()) packet.detection = detection_of(old.detection());
    return packet;
  }
  wire::Packet read;
  if (!parse(bytes, read)) {
    return fail("bad_packet", "{} bytes are not an SSL vision packet", bytes.size());
  }
  if (read.has_detection()) packet.detection = detection_of(read.detection());
  if (read.has_geometry()) packet.geometry = geometry_of(read.geometry());
  return packet;
}

std::string ssl_drive_packet(int id, Vec2 velocity, double spin) {
  wire::TeamOrders packet;
  wire::Order& order = *packet.add_orders();
  order.set_id(id);
  wire::Velocity& wanted = *order.mutable_movement()->mutable_in_robot_frame();
  wanted.set_forward(static_cast<float>(velocity.x));
  wanted.set_left(static_cast<float>(velocity.y));
  wanted.set_spin(static_cast<float>(spin));
  return packet.SerializeAsString();
}

Result<> check_ssl_reply(std::string_view bytes) {
  wire::TeamReply reply;
  if (!parse(bytes, reply) || reply.complaints().empty()) return {};
  return fail("simulator_refused", "the simulator refuses the command: {:?}, {:?}",
              reply.complaints(0).code(), reply.complaints(0).text());
}

}  // namespace ocellus
