#include "tutor.hpp"

#include <chrono>

namespace ocellus {

void Tutor::begin(Lesson lesson, int spacing) {
  cancel();
  course_ = std::make_shared<Course>(Course{std::move(lesson)});
  spacing_ = spacing;
  frames_ = 0;
}

void Tutor::cancel() {
  course_.reset();
  if (work_.valid()) dropped_ = std::move(work_);
}

void Tutor::attend(const ImageView& frame, const Scene& scene) {
  if (!course_ || work_.valid() || frames_++ % spacing_ != 0) return;
  course_->lesson.evidence.add(frame, scene);
  if (!course_->lesson.evidence.is_complete()) return;
  work_ = launcher_([course = course_] { course->result = learn(course->lesson); });
  frames_ = 0;
}

std::optional<LessonResult> Tutor::collect() {
  constexpr int kFramesAllowed = 5;
  if (!work_.valid()) return std::nullopt;
  const bool due = live_ ? work_.wait_for(std::chrono::seconds(0)) != std::future_status::timeout
                         : ++frames_ >= kFramesAllowed;
  if (!due) return std::nullopt;
  work_.get();
  return std::move(std::exchange(course_, nullptr)->result);
}

}  // namespace ocellus
