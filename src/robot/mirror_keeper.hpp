#pragma once

#include <future>
#include <memory>
#include <optional>

#include "ocellus/calibrate/camera_refit.hpp"
#include "ocellus/robot/vision.hpp"

namespace ocellus {

/// The part of `Vision` that notices a knocked mirror, and has it refitted beside the frame loop.
class MirrorKeeper {
 public:
  /// Whether a profile has a mirror, its geometry, and lines to fit it to.
  [[nodiscard]] static bool can_keep(const Profile& profile);

  /// The profile must outlive this. Its camera is the one in use.
  MirrorKeeper(const Profile& profile, const VisionOptions& options);

  /// Call before every frame. Gives a camera to use from now on.
  [[nodiscard]] std::optional<CameraSetup> collect(Scene& scene);

  /// Call with every finished scene. From a knock until the refit, it takes the pose and all
  /// positions out of that.
  void watch(const ImageView& frame, const FloorOutline& outline, const Palette& palette,
             Scene& scene);

  /// Gives the calibrated camera if another is in use. Lines alone then start no further refit.
  [[nodiscard]] std::optional<CameraSetup> roll_back();

  /// The latest that was given out, if that was a moment ago.
  [[nodiscard]] std::optional<Pose> last_pose() const;

 private:
  static constexpr double kFirstSupport = 0.95;

  struct Job {
    RefitTask task;
    Refit result;
  };

  [[nodiscard]] bool lines_misfit(const FloorOutline& outline, const Scene& scene);
  void gather(const ImageView& frame, const FloorOutline& outline, const Palette& palette);
  void start_afresh(const CameraSetup& camera);

  const Profile& profile_;
  CameraSetup calibrated_;
  Launcher launcher_;
  bool live_;

  RigWatch rig_;
  std::optional<RigShift> shift_;   // From a knock until it is settled.
  double support_ = kFirstSupport;  // The share of the lines that poses have lately explained.
  double poor_support_ = 0.82;
  bool heeds_lines_ = true;
  std::optional<Pose> pose_;
  double posed_at_ = 0;
  double time_ = 0;

  std::shared_ptr<Job> job_;
  std::future<void> work_;
  int frames_ = 0;  // Since the job began, and then since its work did.
  int rest_ = 0;    // Frames before another may begin.
  int vain_jobs_ = 0;
};

}  // namespace ocellus
