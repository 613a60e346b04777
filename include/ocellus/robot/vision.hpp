#pragma once

#include <memory>

#include "ocellus/color/blobs.hpp"
#include "ocellus/core/executor.hpp"
#include "ocellus/core/image.hpp"
#include "ocellus/core/result.hpp"
#include "ocellus/robot/profile.hpp"
#include "ocellus/vision/localiser.hpp"
#include "ocellus/vision/scene.hpp"

namespace ocellus {

struct VisionOptions {
  /// The frames are unrelated, so nothing is tracked between them.
  bool stills = false;
  /// Shares out large frames. It must outlive the `Vision`.
  Executor* executor = &serial_executor();
};

/// Refuses a frame that fails `check_layout`, is grey, or is not of the camera's size.
[[nodiscard]] Result<> check_frame(const CameraSetup& camera, const ImageView& frame);

/// The per-frame loop: from a frame to the objects in it and the robot's pose. It allocates nothing
/// once warm.
class Vision {
 public:
  explicit Vision(const Profile& profile, const VisionOptions& options = {});
  Vision(Vision&&) noexcept;
  Vision& operator=(Vision&&) noexcept;
  ~Vision();

  /// The scene lasts until the next call. `time` is when the frame was captured, in seconds.
  [[nodiscard]] Result<const Scene*> process(const ImageView& frame, double time,
                                             const Motion& motion = {});

  /// Says roughly where the robot is, as at kick-off. That settles which half of a symmetric field
  /// it is in.
  void place(const Pose& pose);

  /// The class of every pixel of the frame that was processed last, which must be passed again.
  /// The robot's body and what lies outside the field are `kUnknown`.
  [[nodiscard]] LabelImage labels(const ImageView& frame);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
