#pragma once

#include <memory>

#include "ocellus/color/blobs.hpp"
#include "ocellus/core/executor.hpp"
#include "ocellus/core/image.hpp"
#include "ocellus/core/launcher.hpp"
#include "ocellus/core/result.hpp"
#include "ocellus/robot/profile.hpp"
#include "ocellus/vision/localiser.hpp"
#include "ocellus/vision/scene.hpp"

namespace ocellus {

/// How a change of light is noticed.
enum class LightMethod {
  kFloor,      ///< By the floor's colour, borne out by the rest of the frame.
  kPublished,  ///< Sridharan and Stone's, by the (r,g) signature of the whole frame.
  kOff,        ///< It is not: the first palette is always used.
};

struct VisionOptions {
  /// The frames are unrelated, so nothing is tracked between them, and nothing is learned. Each
  /// gets the palette that suits it best.
  bool stills = false;
  /// Shares out large frames. It must outlive the `Vision`.
  Executor* executor = &serial_executor();
  LightMethod light_method = LightMethod::kFloor;
  /// Starts the learning of a new light, or the refit of a knocked mirror. Give `on_own_thread`, or
  /// one frame will take that long.
  Launcher launcher = when_needed;
  /// The frames will not wait, so a new palette is swapped in whenever it is ready. Otherwise that
  /// happens at a fixed frame, and the same frames always give the same result.
  bool live = false;
};

/// Refuses a frame that fails `check_layout`, is grey, or is not of the camera's size.
[[nodiscard]] Result<> check_frame(const CameraSetup& camera, const ImageView& frame);

/// The per-frame loop: from a frame to the objects in it and the robot's pose. It allocates nothing
/// once warm, for as long as the light and the mirror hold.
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

  /// The profile that was given, with the lights that have been learned since after its own, and
  /// its mirror as last refitted.
  [[nodiscard]] Profile profile() const;

  /// Drops the palette in use if it was learned in play, and returns to the one before. That is
  /// then kept until the light changes again. False if there is none to drop.
  bool roll_back();

  /// Returns to the mirror as it was calibrated. False if it has not been refitted.
  bool roll_back_camera();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
