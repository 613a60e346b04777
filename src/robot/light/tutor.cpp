#include "tutor.hpp"

namespace ocellus {

void Tutor::begin(Lesson lesson, int spacing) {
  cancel();
  course_ = std::make_shared<Course>(Course{std::move(lesson)});
  spacing_ = spacing;
  frames_ = 0;
  if (course_->lesson.kind == Lesson::Kind::kRefit) launch();
}

void Tutor::launch() {
  work_ = launcher_([course = course_] { course->result = learn(course->lesson); });
  frames_ = 0;
}

void Tutor::cancel() {
  course_.reset();
  if (work_.valid()) dropped_ = std::move(work_);
}

void Tutor::attend(const ImageView& frame, const Scene& scene) {
  if (!course_ || work_.valid() || frames_++ % spacing_ != 0) return;
  course_->lesson.evidence.add(frame, scene);
  if (course_->lesson.evidence.is_complete()) launch();
}

std::optional<LessonResult> Tutor::collect() {
  if (!work_.valid()) return std::nullopt;
  const int frames_allowed = course_->lesson.kind == Lesson::Kind::kRefit ? 1 : 5;
  const bool due = live_ ? has_ended(work_) : ++frames_ >= frames_allowed;
  if (!due) return std::nullopt;
  work_.get();
  return std::move(std::exchange(course_, nullptr)->result);
}

}  // namespace ocellus
