#pragma once

#include <optional>
#include <vector>

#include "floor_belief.hpp"
#include "ocellus/color/signature_watch.hpp"
#include "ocellus/robot/vision.hpp"
#include "ocellus/vision/flicker.hpp"
#include "repertoire.hpp"
#include "tutor.hpp"

namespace ocellus {

/// The part of `Vision` that follows the light: it keeps the palette, switches to another that it
/// knows, or has a new one learned.
class Adaptation {
 public:
  /// The profile's field and camera must outlive this.
  Adaptation(const Profile& profile, const VisionOptions& options);

  /// Chooses the palette to try on a frame.
  void before(const ImageView& frame, Scene& scene);

  /// May change it, and says so in the scene's events and light. It reads scattered pixels, which
  /// is several times cheaper once the frame is in the cache.
  void watch(const ImageView& frame, Scene& scene);

  /// Learns from what was made of that frame, and looks for flicker in it.
  void after(const ImageView& frame, const LabelImage& grid, Scene& scene);

  [[nodiscard]] const std::shared_ptr<const Palette>& palette() const {
    return lights_[current_].palette;
  }

  /// Puts the lights into a profile, less one that has yet to be learned.
  void store(Profile& profile) const;

  /// As `Vision::roll_back`.
  bool roll_back();

 private:
  // A light that has been met in play, for as long as it first lasts.
  struct Novelty {
    std::vector<Label> awaited;
    bool is_cold = false;  // Its floor was found afresh, and may be another thing's.
    bool refitted = false;
    int lessons = 0;  // In play, that have ended.
    int unsound = 0;
  };

  // How a light came on: by drift, by a step, or by a step with no floor in view.
  enum class Arrival { kSlow, kQuick, kUnseen };

  // The palette that suits a frame, and how well. The one in use counts `stickiness` times.
  [[nodiscard]] std::pair<int, double> best_fit(const ImageView& frame, double stickiness);
  bool recall_light(const ImageView& frame, Scene& scene);
  void watch_floor(const ImageView& frame, Scene& scene);
  void watch_as_published(const ImageView& frame, Scene& scene);
  void on_strange();
  void move_to(LogColor floor, Arrival arrival, Scene& scene);
  void start_learning(LogColor floor);
  void use(int index);
  [[nodiscard]] bool is_unlearned() const;
  void leave_novelty();
  void drop_current();
  void begin_lesson(Lesson::Kind kind);
  void on_result(const LessonResult& result, Scene& scene);
  void on_cold_result(const LessonResult& result, Scene& scene);
  void await_pose();
  void check_pose(const Scene& scene);

  const Field& field_;
  const CameraSetup& camera_;
  LightMethod method_;
  bool stills_;
  Repertoire lights_;
  int current_ = 0;
  LightStatus status_ = LightStatus::kKnown;
  FloorBelief belief_;
  LightWatch watch_;
  std::optional<SignatureWatch> published_;
  FlickerWatch flicker_;

  Tutor tutor_;
  std::optional<Novelty> novelty_;
  std::shared_ptr<const Palette> former_;  // In use before the latest new light.
  int cold_lessons_ = 0;                   // Since the floor was last seen.

  // In seconds.
  std::optional<double> last_time_;
  double elapsed_ = 0;
  double unread_ = 0;             // Since the floor was last read.
  std::vector<double> seen_ago_;  // By label.
  double pose_ago_;
  bool awaits_pose_ = false;
};

}  // namespace ocellus
