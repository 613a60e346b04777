#pragma once

#include <optional>
#include <vector>

#include "ocellus/color/signature_watch.hpp"
#include "ocellus/robot/vision.hpp"
#include "ocellus/vision/light_watch.hpp"
#include "repertoire.hpp"
#include "tutor.hpp"

namespace ocellus {

/// The part of `Vision` that follows the light: it keeps the palette, switches to another that it
/// knows, or has a new one learned.
class Adaptation {
 public:
  /// The profile's field and camera must outlive this.
  Adaptation(const Profile& profile, const VisionOptions& options);

  /// Settles the palette for a frame, and says so in the scene's events and light.
  void before(const ImageView& frame, Scene& scene);

  /// Learns from what was made of that frame.
  void after(const ImageView& frame, const Scene& scene);

  [[nodiscard]] const std::shared_ptr<const Palette>& palette() const {
    return lights_[current_].palette;
  }
  [[nodiscard]] const Repertoire& lights() const { return lights_; }

  bool roll_back();

 private:
  // A light that has been met in play, until its lessons are over.
  struct Novelty {
    std::shared_ptr<const Palette> former;
    std::vector<Label> awaited;
    bool refitted = false;
    int lessons = 0;  // In play, that have ended.
    int unsound = 0;
  };

  void choose_by_fit(const ImageView& frame, double stickiness);
  void watch(const ImageView& frame, Scene& scene);
  void watch_as_published(const ImageView& frame, Scene& scene);
  void on_step(const LightReading& reading, Scene& scene);
  void follow_drift(const LightReading& reading, double unread, Scene& scene);
  [[nodiscard]] LogColor believed_floor() const;
  void on_strange();
  void move_to(LogColor floor, Scene& scene);
  void start_learning(LogColor floor, const std::shared_ptr<const Palette>& former);
  void use(int index);
  void abandon_novelty();
  void begin_lesson(Lesson::Kind kind);
  void on_result(const LessonResult& result, Scene& scene);
  void on_cold_result(const LessonResult& result, Scene& scene);
  void check_pose(const Scene& scene);

  const Field& field_;
  const CameraSetup& camera_;
  LightMethod method_;
  bool stills_;
  LeastStep steps_;
  Repertoire lights_;
  int current_ = 0;
  LightStatus status_ = LightStatus::kKnown;
  LightWatch watch_;
  std::optional<SignatureWatch> published_;
  Tutor tutor_;
  std::optional<Novelty> novelty_;
  int cold_lessons_ = 0;  // Since the floor was last seen.
  std::shared_ptr<const Palette> before_learning_;

  std::optional<double> last_time_;
  double elapsed_ = 0;
  double unread_ = 0;   // Since the floor was last read.
  double age_ = 0;      // Seconds for which the floor has been seen under this light.
  LogColor usual_;      // The floor that the current palette is held to.
  LogColor lately_;     // Its mean over a moment.
  LogColor all_along_;  // And over some seconds, in which a robot sees it in several places.

  std::vector<double> seen_ago_;  // Seconds, by label.
  double pose_ago_;
  bool awaits_pose_ = false;
};

}  // namespace ocellus
