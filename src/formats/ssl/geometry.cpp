#include <algorithm>
#include <cmath>

#include "ocellus/field/pitch.hpp"
#include "ocellus/field/robot_size.hpp"
#include "ocellus/formats/ssl_packets.hpp"

namespace ocellus {
namespace {

bool same(double a, double b) { return std::abs(a - b) < 1e-3; }

// The league's name for a line, or none.
std::string_view name_of(const LineSegment& line, Vec2 corner) {
  const Vec2 middle = (line.from + line.to) / 2;
  const bool left = middle.x < 0;
  if (same(line.from.x, line.to.x) && same(middle.y, 0)) {
    if (same(middle.x, 0)) return "HalfwayLine";
    if (same(std::abs(middle.x), corner.x)) return left ? "LeftGoalLine" : "RightGoalLine";
    return left ? "LeftPenaltyStretch" : "RightPenaltyStretch";
  }
  if (!same(line.from.y, line.to.y)) return "";
  if (same(middle.x, 0) && same(middle.y, 0)) return "CenterLine";
  const bool top = middle.y > 0;
  if (same(std::abs(middle.y), corner.y)) return top ? "TopTouchLine" : "BottomTouchLine";
  if (!same(std::max(std::abs(line.from.x), std::abs(line.to.x)), corner.x)) return "";
  if (left) return top ? "LeftFieldRightPenaltyStretch" : "LeftFieldLeftPenaltyStretch";
  return top ? "RightFieldLeftPenaltyStretch" : "RightFieldRightPenaltyStretch";
}

// Receivers look lines up by name, so each name is given once.
template <class Shape>
void add(std::string_view name, const Shape& shape, double width, std::string_view otherwise,
         std::vector<SslLine<Shape>>& lines) {
  const bool usable = !name.empty() && std::ranges::count(lines, name, &SslLine<Shape>::name) == 0;
  lines.push_back(
      {usable ? std::string(name) : fmt::format("{}{}", otherwise, lines.size()), shape, width});
}

// Descriptions leave out goals that have no colour to learn.
Vec2 goal_of(const Field& field, const SslGeometry& geometry) {
  const double depth = field.markers == Markers::kSsl ? 0.18 : 0.1;
  for (const Landmark& landmark : field.landmarks) {
    const bool across_an_end = same(landmark.from.x, landmark.to.x) && landmark.from != landmark.to;
    if (across_an_end && same(landmark.from.y, -landmark.to.y)) {
      return {depth, norm(landmark.to - landmark.from)};
    }
  }
  for (const auto& [name, line, width] : geometry.segments) {
    const double length = norm(line.to - line.from);
    if (name == "LeftGoalLine" && length < 0.9 * geometry.size.y) return {depth, length};
  }
  // In both divisions a goal is half as wide as the penalty area.
  return {depth, geometry.penalty_area ? geometry.penalty_area->y / 2 : geometry.size.y / 6};
}

SslGeometry geometry_of(const Field& field, Vec2 pitch) {
  const Vec2 floor = field.floor.size.value_or(pitch);
  SslGeometry geometry{.size = pitch,
                       .margin = (floor - pitch) / 2,
                       .robot_radius = usual_robot_size(field.markers, floor).radius};
  if (!field.movables.empty() && field.movables.front().diameter) {
    geometry.ball_radius = field.movables.front().diameter.value_or(0) / 2;
  }
  const Lines lines = field.lines.value_or(Lines{});
  const double width = lines.width.value_or(0.01);
  for (const LineSegment& line : lines.segments) {
    add(name_of(line, pitch / 2), line, width, "Line", geometry.segments);
    if (geometry.segments.back().name != "RightPenaltyStretch") continue;
    geometry.penalty_area = {pitch.x / 2 - line.from.x, norm(line.to - line.from)};
  }
  for (const LineArc& arc : lines.arcs) {
    add(same(norm(arc.centre), 0) ? "CenterCircle" : "", arc, width, "Arc", geometry.arcs);
  }
  geometry.goal = goal_of(field, geometry);
  return geometry;
}

// By way of the largest component, as the others may be 0 (Shepperd's method).
std::array<double, 4> quaternion_of(const Mat3& m) {
  const std::array<std::array<double, 4>, 4> products{
      {{1 + m.x.x - m.y.y - m.z.z, m.x.y + m.y.x, m.x.z + m.z.x, m.y.z - m.z.y},
       {m.x.y + m.y.x, 1 - m.x.x + m.y.y - m.z.z, m.y.z + m.z.y, m.z.x - m.x.z},
       {m.x.z + m.z.x, m.y.z + m.z.y, 1 - m.x.x - m.y.y + m.z.z, m.x.y - m.y.x},
       {m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x, 1 + m.x.x + m.y.y + m.z.z}}};
  std::size_t largest = 0;
  for (std::size_t i = 1; i < 4; ++i) {
    if (products[i][i] > products[largest][largest]) largest = i;
  }
  std::array<double, 4> quaternion = products[largest];
  for (double& part : quaternion) part /= 2 * std::sqrt(products[largest][largest]);
  return quaternion;
}

// In the league's model a ray's slope is `a r + b r^3` at `r` pixels from the centre, with b >= 0.
// It is fitted over the part of the frame that shows the floor.
void fit_lens(const Camera& camera, Vec2 floor, SslCamera& fitted) {
  constexpr int kAcross = 24;
  fitted.centre = pixel_of(camera.optics, {0, 0, 1}).value_or(Vec2{});
  Vec3 powers;  // The sums of r^2, r^4 and r^6.
  Vec2 slopes;  // Of the slope times r, and times r^3.
  for (int row = 0; row <= kAcross; ++row) {
    for (int column = 0; column <= kAcross; ++column) {
      const Vec2 pixel =
          Vec2{1.0 * column * camera.size.width, 1.0 * row * camera.size.height} / kAcross;
      const std::optional<Ray> ray = ray_of(camera.optics, pixel);
      const std::optional<Vec2> place = camera.floor_point(pixel);
      if (!ray || !place || ray->direction.z <= 0 || std::abs(place->x) > floor.x / 2 ||
          std::abs(place->y) > floor.y / 2) {
        continue;
      }
      const double r = norm(pixel - fitted.centre);
      const double slope = std::hypot(ray->direction.x, ray->direction.y) / ray->direction.z;
      powers = powers + r * r * Vec3{1, r * r, std::pow(r, 4)};
      slopes = slopes + slope * r * Vec2{1, r * r};
    }
  }
  const double b = std::max(0.0, (powers.x * slopes.y - powers.y * slopes.x) /
                                     (powers.x * powers.z - powers.y * powers.y));
  fitted.focal = powers.x / (slopes.x - b * powers.y);
  fitted.distortion = b * std::pow(fitted.focal, 3);
}

}  // namespace

Result<SslGeometry> ssl_geometry_of(const Profile& profile) {
  const std::optional<Vec2> pitch = pitch_of(profile.field);
  SslGeometry geometry = pitch ? geometry_of(profile.field, *pitch) : SslGeometry{};
  for (int i = 0; i < profile.camera_count(); ++i) {
    const CameraSetup& setup = profile.camera_at(i).camera;
    const std::string who = setup.name.empty() ? "the camera" : "the camera '" + setup.name + "'";
    if (setup.view != View::kOverhead) {
      return fail("not_overhead", "SSL packets are for overhead cameras, and {} has a {} view", who,
                  name_of(setup.view));
    }
    const std::optional<Camera> camera = setup.placed();
    if (!camera || !pitch) {
      return fail("no_geometry",
                  "SSL packets give places on the field, and {} has no geometry; calibrate it "
                  "without --colors-only, and with --corners if its lines do not do",
                  who);
    }
    for (int other = 0; other < i; ++other) {
      if (profile.camera_at(other).camera.overhead.id != setup.overhead.id) continue;
      return fail(
          "same_camera_id",
          "{} has the id {}, and so has another; calibrate it with a --camera-id of its own", who,
          setup.overhead.id);
    }
    const Mat3 to_camera = transposed(camera->mounting.axes);
    if (determinant(to_camera) < 0) continue;
    SslCamera fitted{.id = static_cast<std::uint32_t>(setup.overhead.id),
                     .size = setup.size,
                     .turn = quaternion_of(to_camera),
                     .shift = -1 * (to_camera * camera->mounting.position),
                     .position = camera->mounting.position};
    fit_lens(*camera, profile.field.floor.size.value_or(*pitch), fitted);
    if (fitted.focal > 0) geometry.cameras.push_back(fitted);
  }
  return geometry;
}

}  // namespace ocellus
