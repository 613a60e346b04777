#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ocellus/field/field.hpp"
#include "ocellus/optics/camera.hpp"

namespace ocellus {

/// An upright rectangle in the field frame. It has the same colour on both sides.
struct Face {
  Label color = kUnknown;
  Vec2 from;
  Vec2 to;
  double bottom = 0;
  double top = 0;
  bool is_wall = false;  ///< It runs along the floor's edge. With no wall there it has no height.
  int object = 0;        ///< The index of the first landmark's face with the same middle.

  [[nodiscard]] Vec2 middle() const { return (from + to) / 2; }
  [[nodiscard]] double width() const { return norm(to - from); }
  [[nodiscard]] Vec2 normal() const { return left_of(to - from) / width(); }
};

/// The landmarks that have a place and a height, and then the floor's four edges if it has a size.
[[nodiscard]] std::vector<Face> faces_of(const Field& field);

/// How much higher rays point than the camera's model says, in radians: `x` straight ahead, `y` to
/// the left and `z` all round. A third of a degree moves the far floor by a hand's breadth.
using Lean = Vec3;

/// What a robot's camera should show of a field, going by its description.
class Scenery {
 public:
  /// The surfaces that are no face.
  static constexpr int kFloor = -1;
  static constexpr int kBeyond = -2;

  /// The camera must outlive this.
  Scenery(const Field& field, const Camera& camera);

  [[nodiscard]] std::span<const Face> faces() const { return faces_; }
  [[nodiscard]] const Camera& camera() const { return *camera_; }

  /// The direction of the middle of the view in the robot frame, and the angle to either side.
  [[nodiscard]] double gaze() const { return gaze_; }
  [[nodiscard]] double half_view() const { return half_view_; }

  /// Lines count as floor, and what is beyond the field as `kUnknown`.
  [[nodiscard]] Label color_of(int surface) const;

  [[nodiscard]] bool is_on_floor(Vec2 place, double margin = 0) const;

  /// Sets the pose that the calls below are about.
  void look_from(const Pose& pose, Lean lean = {});

  /// The first surface that one of the camera's rays meets: an index into `faces`, or one of the
  /// constants.
  [[nodiscard]] int cast(const Ray& ray) const;

  /// The ray from the camera to a point in the field frame, as the camera's model would give it.
  [[nodiscard]] Ray ray_to(Vec2 place, double height) const;

  /// Where such a point shows, unless that is outside the frame.
  [[nodiscard]] std::optional<Vec2> pixel_of(Vec2 place, double height) const;

 private:
  struct InView {
    int index;
    Vec2 from;  // In the robot frame.
    Vec2 along;
  };

  [[nodiscard]] Vec3 in_robot_frame(Vec2 place, double height) const;

  const Camera* camera_;
  std::vector<Face> faces_;
  Label floor_;
  std::optional<Vec2> corner_;
  double gaze_ = 0;
  double half_view_ = 0;

  Vec2 position_;
  Vec2 heading_;
  Lean lean_;
  std::vector<InView> in_view_;
};

}  // namespace ocellus
