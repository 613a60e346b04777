#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ocellus/color/segmenter.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/own_thread.hpp"
#include "ocellus/io/thread_pool.hpp"
#include "ocellus/robot/channel_order.hpp"
#include "ocellus/robot/rig.hpp"

// The library's per-frame classes, made safe for Python: threads may share one, and results outlive
// the next call. Nothing here touches the interpreter, so all of it runs with its lock released.
namespace ocellus::python {

struct OwnedObject {
  std::string kind;
  SeenObject seen;  ///< Its own `kind` is empty.
  std::string camera;
};

struct OwnedScene {
  double time = 0;
  Localisation localisation;
  std::vector<OwnedObject> objects;
  std::vector<std::string> events;
  LightState light;
  std::optional<LabelImage> labels;
  std::vector<Problem> warnings;
};

/// What one camera gives at one time. It has no frame if it is lost.
struct Look {
  int camera = 0;
  const ImageView* frame = nullptr;
  std::optional<double> time;
};

class SharedRig {
 public:
  SharedRig(const Profile& profile, int threads, VisionOptions options)
      : pool_(threads), rig_(profile, with_threads(options, pool_)) {
    for (int i = 0; i < profile.camera_count(); ++i) {
      names_.emplace_back(name_of(profile.camera_at(i).camera));
    }
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  Result<> prepare(int camera) {
    const std::scoped_lock lock(mutex_);
    return rig_.prepare(camera);
  }

  /// `labels` are of the first look.
  Result<OwnedScene> process(std::span<const Look> looks, const Motion& motion, bool labels) {
    if (!is_finite(motion.odometry.value_or(Pose{})) || !std::isfinite(motion.gyro.value_or(0))) {
      return fail("bad_option",
                  "odometry and gyro must be finite numbers; pass None for no reading");
    }
    const std::scoped_lock lock(mutex_);
    const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
    std::vector<Problem> warnings;
    for (const auto& [camera, frame, given_time] : looks) {
      const double time = given_time.value_or(now.count());
      if (!std::isfinite(time)) return fail("bad_option", "time must be a finite number");
      const Result<const Scene*> seen =
          frame != nullptr ? rig_.look(camera, *frame, time, motion) : &rig_.lose(camera, time);
      if (!seen) return fail(looks.size() > 1 ? about(names_[camera], seen.error()) : seen.error());
      if (std::ranges::count((*seen)->events, "channels_swapped") > 0) {
        warnings.push_back(channels_swapped(frame->format));
      }
    }
    OwnedScene owned = own(rig_.merge());
    owned.warnings = std::move(warnings);
    if (labels) owned.labels = rig_.labels(looks.front().camera, *looks.front().frame);
    return owned;
  }

  Result<> place(const Pose& pose) {
    if (!is_finite(pose)) return fail("bad_option", "a pose must be three finite numbers");
    const std::scoped_lock lock(mutex_);
    rig_.place(pose);
    return {};
  }

  Result<Profile> profile() {
    const std::scoped_lock lock(mutex_);
    return rig_.profile();
  }

  Result<bool> roll_back(int camera) {
    const std::scoped_lock lock(mutex_);
    return rig_.roll_back(camera);
  }

  Result<bool> roll_back_camera(int camera) {
    const std::scoped_lock lock(mutex_);
    return rig_.roll_back_camera(camera);
  }

 private:
  static bool is_finite(const Pose& pose) {
    return std::isfinite(norm(pose.position) + pose.heading);
  }

  static VisionOptions with_threads(VisionOptions options, ThreadPool& pool) {
    options.executor = &pool;
    options.launcher = on_own_thread;
    return options;
  }

  [[nodiscard]] OwnedScene own(const Scene& scene) const {
    OwnedScene owned{scene.time,
                     scene.localisation,
                     {},
                     {scene.events.begin(), scene.events.end()},
                     scene.light};
    owned.objects.reserve(scene.objects.size());
    for (SeenObject seen : scene.objects) {
      const std::string& camera = names_[rig_.camera_of(seen)];
      std::string kind(std::exchange(seen.kind, {}));
      owned.objects.push_back({std::move(kind), seen, camera});
    }
    return owned;
  }

  std::mutex mutex_;
  ThreadPool pool_;
  Rig rig_;
  std::vector<std::string> names_;
};

/// One camera of a rig.
struct SharedVision : SharedRig {
  using SharedRig::SharedRig;
  int camera = 0;
};

struct NamedBlob {
  std::string color;
  Blob blob;
};

/// A Python object is made only for a blob that is looked at, so hundreds cost no more than a copy.
struct OwnedBlobs {
  std::shared_ptr<const Field> field;
  std::vector<Blob> blobs;

  [[nodiscard]] NamedBlob operator[](std::size_t i) const {
    return {std::string(field->name_of(blobs[i].label)), blobs[i]};
  }
};

class SharedSegmenter {
 public:
  SharedSegmenter(const Profile& profile, std::vector<Label> classes, int min_area, int threads)
      : field_(std::make_shared<Field>(profile.field)),
        camera_{.size = profile.camera.size},
        pool_(threads),
        segmenter_(profile.palette.table, profile.camera.hidden,
                   {.classes = std::move(classes), .min_area = min_area, .executor = &pool_}) {}

  Result<OwnedBlobs> blobs(const ImageView& frame) {
    return check_frame(camera_, frame).map([&] {
      const std::scoped_lock lock(mutex_);
      const std::span<const Blob> found = segmenter_.blobs(frame);
      return OwnedBlobs{field_, {found.begin(), found.end()}};
    });
  }

 private:
  std::shared_ptr<const Field> field_;
  CameraSetup camera_;
  std::mutex mutex_;
  ThreadPool pool_;
  Segmenter segmenter_;
};

}  // namespace ocellus::python
