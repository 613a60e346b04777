#include "adaptation.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus {
namespace {

constexpr double kNever = 1e9;
constexpr double kJustNow = 1;          // Seconds.
constexpr double kPatience = 6;         // For a pose.
constexpr double kPlainFit = 0.15;      // Less may be a corner of the floor, in a shadow.
constexpr float kPlainStep = 1.5F;      // In least steps.
constexpr int kLessons = 2;             // In play, for each new light.
constexpr double kLongestPause = 0.25;  // A longer one is no more evidence of anything.

// A light is known by its floor, and shifted by its samples.
bool can_adapt(const Profile& profile) {
  const auto has_samples = [](const LearnedColor& color) { return !color.samples.empty(); };
  for (int i = 0; i < profile.palette_count(); ++i) {
    const Palette& palette = profile.palette_at(i);
    if (palette.find(profile.field.floor.color) == nullptr ||
        !std::ranges::all_of(palette.colors, has_samples))
      return false;
  }
  return true;
}

}  // namespace

Adaptation::Adaptation(const Profile& profile, const VisionOptions& options)
    : field_(profile.field),
      camera_(profile.camera),
      method_(can_adapt(profile) ? options.light_method : LightMethod::kOff),
      stills_(options.stills),
      lights_(profile),
      belief_(camera_.view),
      watch_(field_, camera_.size, camera_.hidden, camera_.view),
      tutor_(options.launcher, options.live),
      seen_ago_(field_.colors.size() + 1, kNever),
      pose_ago_(kNever) {
  if (method_ == LightMethod::kPublished) {
    published_.emplace(profile.palette, profile.other_palettes, camera_.hidden);
  }
  use(0);
}

void Adaptation::before(const ImageView& frame, Scene& scene) {
  if (method_ == LightMethod::kOff) return;
  if (stills_) {
    // So that a still does not depend on the one before.
    current_ = 0;
    scene.light.palette = current_ = best_fit(frame, 1).first;
    return;
  }
  elapsed_ = std::clamp(scene.time - last_time_.value_or(scene.time), 0.0, kLongestPause);
  // The light that was calibrated last is the likeliest to be on.
  if (!std::exchange(last_time_, scene.time)) {
    const auto [index, fit] = best_fit(frame, camera_.view == View::kForward ? 4 : 1.5);
    if (fit > kPlainFit) use(index);
  }
  const std::optional<LessonResult> result = tutor_.collect();
  if (!result) return;
  if (cold_lessons_ == 0) return on_result(*result, scene);
  // If the floor has come out from behind something, that is what the lesson was about.
  if (watch_.fit(frame, *palette()) < kPlainFit / 3) on_cold_result(*result, scene);
}

void Adaptation::watch(const ImageView& frame, Scene& scene) {
  if (stills_ || method_ == LightMethod::kOff) return;
  if (published_) {
    watch_as_published(frame, scene);
  } else {
    watch_floor(frame, scene);
  }
  scene.light.status = status_;
  scene.light.palette = current_;
}

std::pair<int, double> Adaptation::best_fit(const ImageView& frame, double stickiness) {
  std::pair<int, double> best{current_, 0};
  if (lights_.size() == 1) return best;
  for (int i = 0; i < lights_.size(); ++i) {
    const double fit = (i == current_ ? stickiness : 1) * watch_.fit(frame, *lights_[i].palette);
    if (fit > best.second) best = {i, fit};
  }
  return best;
}

void Adaptation::watch_floor(const ImageView& frame, Scene& scene) {
  // Whole frames may swing from one extreme to the other.
  const auto unrest =
      static_cast<float>(scene.light.flicker ? 2.5 * scene.light.flicker->depth : 0);
  const LightReading reading = watch_.update(frame, *palette(), unrest);
  const bool is_strange = reading.kind == LightReading::Kind::kStrange;
  if ((is_strange || reading.kind == LightReading::Kind::kNoFloor) && recall_light(frame, scene))
    return;
  if (is_strange) return on_strange();
  unread_ = std::min(unread_ + elapsed_, kLongestPause);
  if (!reading.floor && !reading.shift) return;
  const double unread = std::exchange(unread_, 0);
  if (std::exchange(cold_lessons_, 0) > 0) {
    tutor_.cancel();
    status_ = LightStatus::kKnown;
  }
  if (reading.kind == LightReading::Kind::kStep) {
    if (belief_.is_uncovered_by(reading)) return;
    const LogColor floor = belief_.after(reading);
    // By now the floor has been seen in more places than when the light was met.
    if (novelty_) lights_.correct(current_, belief_.floor());
    // A step that is slight and leads back to the same light was noise.
    const bool is_slight =
        reading.shift &&
        LeastStep(camera_.view).in(lights_[current_].gauge.read(*reading.shift)) < kPlainStep;
    if (is_slight && lights_.match(floor) == current_) return;
    return move_to(floor, reading.floor ? Arrival::kQuick : Arrival::kUnseen, scene);
  }
  belief_.add(reading, unread);
  if (const std::optional<FloorBelief::Drift> drift = belief_.drift(unrest > 0)) {
    move_to(drift->floor, drift->is_quick ? Arrival::kQuick : Arrival::kSlow, scene);
  }
}

// The light may have changed while the floor was out of view, or the lens covered.
bool Adaptation::recall_light(const ImageView& frame, Scene& scene) {
  const auto [index, fit] = best_fit(frame, 2);
  if (index == current_ || fit < kPlainFit) return false;
  const std::shared_ptr<const Palette> best = lights_[index].palette;
  leave_novelty();
  use(lights_.find(best));
  scene.events.emplace_back("light_switched");
  return true;
}

// The signatures alone decide. The floor is read only to give a new light its first table.
void Adaptation::watch_as_published(const ImageView& frame, Scene& scene) {
  if (const std::optional<LogColor> floor = watch_.update(frame, *palette()).floor) {
    belief_.reset(lights_[current_], floor);
  }
  if (published_->in_use() != lights_[current_].id) published_->use(lights_[current_].id);
  const SignatureVerdict verdict = published_->update(frame);
  if (verdict.kind == SignatureVerdict::Kind::kKeep) return;
  const LogColor floor = belief_.floor();
  leave_novelty();
  const std::optional<int> known = lights_.find_id(verdict.palette);
  if (known && verdict.kind == SignatureVerdict::Kind::kSwitch) {
    use(*known);
    scene.events.emplace_back("light_switched");
    return;
  }
  if (const std::optional<int> alike = lights_.match(floor)) {
    use(lights_.add(*lights_[*alike].palette, floor));
  } else {
    start_learning(floor);
  }
  published_->gather(lights_[current_].id);
  scene.events.emplace_back("light_changed");
}

void Adaptation::move_to(LogColor floor, Arrival arrival, Scene& scene) {
  const std::shared_ptr<const Palette> was = palette();
  leave_novelty();
  // Slow drift passes by many lights, and has time to tell them apart.
  const float within = arrival == Arrival::kSlow ? 0.4F : arrival == Arrival::kQuick ? 1 : 1.6F;
  const std::optional<int> known = lights_.match(floor, within);
  if (known) {
    use(*known);
  } else {
    start_learning(floor);
  }
  if (known && palette() != was) {
    scene.events.emplace_back("light_switched");
  } else if (arrival != Arrival::kSlow) {
    scene.events.emplace_back("light_changed");
  }
}

void Adaptation::start_learning(LogColor floor) {
  former_ = palette();
  use(lights_.add(lights_.guess_for(floor), floor));
  status_ = LightStatus::kChanged;
  novelty_ = Novelty{};
  for (std::size_t label = 1; label < seen_ago_.size(); ++label) {
    if (seen_ago_[label] < kJustNow) novelty_->awaited.push_back(static_cast<Label>(label));
  }
  await_pose();
  begin_lesson(Lesson::Kind::kRefit);
}

void Adaptation::use(int index) {
  current_ = index;
  lights_.note_use(index);
  belief_.reset(lights_[index]);
  watch_.use(lights_[index].gauge);
  status_ = LightStatus::kKnown;
  awaits_pose_ = false;
}

// A light that went before anything was learned under it may have been something in the way. Nor is
// one kept that could not be learned, or that proved to be a calibrated one after all.
void Adaptation::leave_novelty() {
  tutor_.cancel();
  if (!novelty_) return;
  const bool taught_nothing = is_unlearned();
  novelty_.reset();
  if (taught_nothing || lights_.repeats_calibration(current_)) drop_current();
}

bool Adaptation::is_unlearned() const {
  return novelty_ &&
         (novelty_->lessons == (novelty_->is_cold ? 1 : 0) || status_ != LightStatus::kKnown);
}

void Adaptation::store(Profile& profile) const {
  Repertoire learned = lights_;
  if (is_unlearned()) learned.remove(current_);
  learned.store(profile);
}

void Adaptation::drop_current() {
  lights_.remove(current_);
  use(lights_.find(former_));
}

// The first lesson in play is quick. The second takes its time, to see more of the field.
void Adaptation::begin_lesson(Lesson::Kind kind) {
  constexpr int kSlowSpacing = 12;
  Lesson lesson{kind,      field_,
                camera_,   Evidence(field_, camera_),
                palette(), lights_.anchor_for(belief_.floor()).palette};
  const bool is_second = kind == Lesson::Kind::kPlay && novelty_->lessons > 0;
  if (kind == Lesson::Kind::kPlay && !is_second) {
    lesson.former = former_;
    lesson.awaited = novelty_->awaited;
  }
  tutor_.begin(std::move(lesson), is_second ? kSlowSpacing : 1);
}

void Adaptation::on_result(const LessonResult& result, Scene& scene) {
  using Best = LessonResult::Best;
  if (result.best == Best::kFormer) {
    roll_back();
    scene.events.emplace_back("light_switched");
    return;
  }
  if (result.best == Best::kNew) lights_.replace(current_, result.palette);
  if (!std::exchange(novelty_->refitted, true)) return begin_lesson(Lesson::Kind::kPlay);
  if (result.is_sound && status_ == LightStatus::kChanged) {
    status_ = LightStatus::kKnown;
    scene.events.emplace_back("light_relearned");
  }
  if (!result.is_sound && ++novelty_->unsound == kLessons) status_ = LightStatus::kFailed;
  if (++novelty_->lessons < kLessons) begin_lesson(Lesson::Kind::kPlay);
}

void Adaptation::on_strange() {
  constexpr int kMostAttempts = 3;
  if (status_ == LightStatus::kFailed || (cold_lessons_ > 0 && tutor_.is_busy())) return;
  if (cold_lessons_ == kMostAttempts) {
    status_ = LightStatus::kFailed;
    return;
  }
  if (cold_lessons_++ == 0) leave_novelty();
  status_ = LightStatus::kChanged;
  begin_lesson(Lesson::Kind::kCold);
}

void Adaptation::on_cold_result(const LessonResult& result, Scene& scene) {
  if (result.best != LessonResult::Best::kNew || !result.is_sound) return;
  const LogColor floor = log_of(result.palette->find(field_.floor.color)->typical);
  former_ = palette();
  use(lights_.add(*result.palette, floor));
  cold_lessons_ = 0;
  await_pose();
  novelty_ = {.is_cold = true, .refitted = true, .lessons = 1};
  scene.events.insert(scene.events.end(), {"light_changed", "light_relearned"});
  begin_lesson(Lesson::Kind::kPlay);
}

void Adaptation::after(const ImageView& frame, const LabelImage& grid, Scene& scene) {
  if (stills_ || method_ == LightMethod::kOff) return;
  const bool flickered = scene.light.flicker.has_value();
  scene.light.flicker = flicker_.update(frame, scene.time, grid, field_.floor.color);
  if (scene.light.flicker && !flickered) scene.events.emplace_back("flicker");
  for (double& ago : seen_ago_) ago += elapsed_;
  for (const SeenObject& object : scene.objects) seen_ago_[object.color] = 0;
  check_pose(scene);
  tutor_.attend(frame, scene);
}

void Adaptation::await_pose() {
  awaits_pose_ = pose_ago_ < kPatience;
  if (awaits_pose_) pose_ago_ = 0;
}

// A robot that knew where it was until the light changed, and does not find out again, has not
// relearned what it needs.
void Adaptation::check_pose(const Scene& scene) {
  const bool seen = scene.pose && scene.localisation.status != PoseStatus::kPredicted;
  pose_ago_ = seen ? 0 : pose_ago_ + elapsed_;
  if (!awaits_pose_) return;
  if (pose_ago_ > kPatience) status_ = LightStatus::kFailed;
  if (seen && !tutor_.is_busy()) {
    awaits_pose_ = false;
    if (status_ == LightStatus::kFailed && novelty_->unsound < kLessons)
      status_ = LightStatus::kKnown;
  }
}

bool Adaptation::roll_back() {
  if (lights_.is_calibrated(current_)) return false;
  const LogColor floor = belief_.floor();
  tutor_.cancel();
  novelty_.reset();
  drop_current();
  // Otherwise the same light would be taken for drift, and learned again.
  belief_.reset(lights_[current_], floor);
  return true;
}

}  // namespace ocellus
