#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ocellus/robot/profile.hpp"
#include "ocellus/vision/scene.hpp"

// The Small Size League's vision packets. Here, as everywhere, lengths are in metres.
namespace ocellus {

/// Which frame a detection packet is of.
struct SslStamp {
  std::uint32_t camera = 0;
  std::uint32_t frame = 0;
  double captured = 0;  ///< Unix seconds.
  double sent = 0;
};

struct SslDetection {
  SslStamp stamp;
  std::vector<SeenObject> objects;  ///< Of the kinds `ball`, `robot_blue` and `robot_yellow`.
};

/// A camera in the league's model. A point of the field is turned and shifted to (X, Y, Z). With
/// u = (X/Z, Y/Z), it shows at `focal * d + centre`, where u = d * (1 + distortion * |d|^2).
struct SslCamera {
  std::uint32_t id = 0;
  Size size;
  double focal = 0;
  Vec2 centre;
  double distortion = 0;
  std::array<double, 4> turn{};  ///< A quaternion: x, y, z, w.
  Vec3 shift;
  std::optional<Vec3> position;
};

template <class Shape>
struct SslLine {
  std::string name;  ///< Such as `LeftGoalLine`.
  Shape shape;
  double width = 0;
};

struct SslGeometry {
  Vec2 size;    ///< Between the outer lines.
  Vec2 margin;  ///< From the goal lines, and from the touch lines, to the walls.
  Vec2 goal;    ///< Its depth and its width.
  std::optional<Vec2> penalty_area;  ///< Likewise.
  std::optional<double> ball_radius;
  std::optional<double> robot_radius;
  std::vector<SslLine<LineSegment>> segments;
  std::vector<SslLine<LineArc>> arcs;
  std::vector<SslCamera> cameras;
};

struct SslPacket {
  std::optional<SslDetection> detection;
  std::optional<SslGeometry> geometry;
};

/// The field and the cameras of a profile. Refuses one with a camera that is not overhead, has no
/// geometry, or shares its id. A camera that sees a mirror image has no place in the league's
/// model, and is left out.
[[nodiscard]] Result<SslGeometry> ssl_geometry_of(const Profile& profile);

[[nodiscard]] std::string ssl_geometry_packet(const SslGeometry& geometry);

/// Writes detection packets. It allocates nothing once warm.
class SslDetectionWriter {
 public:
  explicit SslDetectionWriter(const Field& field);
  SslDetectionWriter(SslDetectionWriter&&) noexcept;
  SslDetectionWriter& operator=(SslDetectionWriter&&) noexcept;
  ~SslDetectionWriter();

  /// The bytes last until the next call. Objects with no position are left out, and so are robots
  /// with no id or no heading, for which receivers would read 0.
  [[nodiscard]] std::string_view write(const Scene& scene, const SslStamp& stamp);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Reads one datagram. Of one from `before_2014` it reads only the detection.
[[nodiscard]] Result<SslPacket> parse_ssl_packet(std::string_view bytes, bool before_2014 = false);

/// Asks a simulator to drive one robot, in that robot's own frame.
[[nodiscard]] std::string ssl_drive_packet(int id, Vec2 velocity, double spin);

/// Fails with the first error in a simulator's reply to that, if it has one.
[[nodiscard]] Result<> check_ssl_reply(std::string_view bytes);

/// One line of JSON. `received` is in Unix seconds.
[[nodiscard]] std::string ssl_packet_json(const SslPacket& packet, double received);

}  // namespace ocellus
