#pragma once

#include <chrono>
#include <cmath>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ocellus/color/segmenter.hpp"
#include "ocellus/io/own_thread.hpp"
#include "ocellus/io/thread_pool.hpp"
#include "ocellus/robot/vision.hpp"

// The library's per-frame classes, made safe for Python: threads may share one, and results outlive
// the next call. Nothing here touches the interpreter, so all of it runs with its lock released.
namespace ocellus::python {

struct OwnedObject {
  std::string kind;
  SeenObject seen;  ///< Its own `kind` is empty.
};

struct OwnedScene {
  double time = 0;
  Localisation localisation;
  std::vector<OwnedObject> objects;
  std::vector<std::string> events;
  LightState light;
  std::optional<LabelImage> labels;
};

class SharedVision {
 public:
  SharedVision(const Profile& profile, int threads, bool stills, LightMethod light_method,
               bool live)
      : pool_(threads),
        vision_(profile, {.stills = stills,
                          .executor = &pool_,
                          .light_method = light_method,
                          .launcher = on_own_thread,
                          .live = live}) {}

  Result<OwnedScene> process(const ImageView& frame, std::optional<double> time,
                             const Motion& motion, bool labels) {
    if (time && !std::isfinite(*time)) return fail("bad_option", "time must be a finite number");
    if (!is_finite(motion.odometry.value_or(Pose{})) || !std::isfinite(motion.gyro.value_or(0))) {
      return fail("bad_option",
                  "odometry and gyro must be finite numbers; pass None for no reading");
    }
    const std::scoped_lock lock(mutex_);
    const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
    return vision_.process(frame, time.value_or(now.count()), motion).map([&](const Scene* scene) {
      OwnedScene owned{scene->time,
                       scene->localisation,
                       {},
                       {scene->events.begin(), scene->events.end()},
                       scene->light};
      owned.objects.reserve(scene->objects.size());
      for (SeenObject seen : scene->objects) {
        std::string kind(std::exchange(seen.kind, {}));
        owned.objects.push_back({std::move(kind), seen});
      }
      if (labels) owned.labels = vision_.labels(frame);
      return owned;
    });
  }

  Result<> place(const Pose& pose) {
    if (!is_finite(pose)) return fail("bad_option", "a pose must be three finite numbers");
    const std::scoped_lock lock(mutex_);
    vision_.place(pose);
    return {};
  }

  Result<Profile> profile() {
    const std::scoped_lock lock(mutex_);
    return vision_.profile();
  }

  Result<bool> roll_back() {
    const std::scoped_lock lock(mutex_);
    return vision_.roll_back();
  }

 private:
  static bool is_finite(const Pose& pose) {
    return std::isfinite(norm(pose.position) + pose.heading);
  }

  std::mutex mutex_;
  ThreadPool pool_;
  Vision vision_;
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
