#pragma once

#include <memory>

#include "ocellus/robot/cameras.hpp"
#include "ocellus/robot/vision.hpp"

namespace ocellus {

/// `Vision` for all the cameras of a profile, which give one scene: in the robot frame, or in the
/// field frame if they are overhead. Cameras are numbered as `Profile::camera_at` counts. They need
/// not keep time with each other, and one that is never used costs nothing.
///
///     for (const auto& [camera, frame, time] : news) {
///       if (frame) rig.look(camera, *frame, time); else rig.lose(camera, time);
///     }
///     const Scene& scene = rig.merge();
///
/// It adds three events: `source_lost` for as long as a camera is lost, `channels_swapped`, and
/// `cameras_disagree` when two have been sure of different poses for a second.
class Rig {
 public:
  explicit Rig(const Profile& profile, const VisionOptions& options = {});
  Rig(Rig&&) noexcept;
  Rig& operator=(Rig&&) noexcept;
  ~Rig();

  /// Refuses a camera with no colours, and overhead cameras together with a robot's own.
  [[nodiscard]] Result<> prepare(int camera);

  /// What this camera alone sees, which lasts until it is next used. `motion` is the robot's.
  [[nodiscard]] Result<const Scene*> look(int camera, const ImageView& frame, double time,
                                          const Motion& motion = {});

  /// Says that a camera gives no frames. Its scene has nothing but the event.
  const Scene& lose(int camera, double time);

  /// What the cameras have lately seen, with their events since the last call. It lasts until any
  /// camera is next used.
  [[nodiscard]] const Scene& merge();

  /// The camera in whose frame a merged object has its `pixel` and `box`.
  [[nodiscard]] int camera_of(const SeenObject& object) const;

  [[nodiscard]] bool is_lost(int camera) const;

  /// Says roughly where the robot is, as at kick-off.
  void place(const Pose& pose);

  /// These two are of a camera whose last use was a `look`, and leave out its mount.
  [[nodiscard]] const Scene& unmounted(int camera) const;
  [[nodiscard]] LabelImage labels(int camera, const ImageView& frame);

  /// As in `Vision`, for one camera.
  bool roll_back(int camera);
  bool roll_back_camera(int camera);

  /// The profile that was given, with what each camera has learned since.
  [[nodiscard]] Profile profile() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
