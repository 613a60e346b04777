#pragma once

#include <future>
#include <memory>
#include <optional>

#include "lesson.hpp"
#include "ocellus/core/launcher.hpp"

namespace ocellus {

/// Sees one lesson at a time through: gathers its frames, has it worked out beside the frame loop,
/// and hands over the result.
class Tutor {
 public:
  /// Unless `live`, a result comes a fixed number of frames after its lesson starts.
  Tutor(Launcher launcher, bool live) : launcher_(launcher), live_(live) {}

  /// Drops any lesson in hand. One frame in `spacing` goes into the new one.
  void begin(Lesson lesson, int spacing);
  void cancel();
  [[nodiscard]] bool is_busy() const { return course_ != nullptr; }

  /// Call with every frame, once its scene is known.
  void attend(const ImageView& frame, const Scene& scene);

  /// Call before every frame.
  [[nodiscard]] std::optional<LessonResult> collect();

 private:
  struct Course {
    Lesson lesson;
    LessonResult result;
  };

  void launch();

  Launcher launcher_;
  bool live_;
  std::shared_ptr<Course> course_;
  std::future<void> work_;
  std::future<void> dropped_;  // Destroying a future waits for it, so that is put off.
  int spacing_ = 1;
  int frames_ = 0;  // Since the lesson began, and then since its work did.
};

}  // namespace ocellus
