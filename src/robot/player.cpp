#include "ocellus/robot/player.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

namespace ocellus {

Player::Player(Body& body, const Profile& profile, const PlayerOptions& options)
    : body_(body),
      toured_(profile),
      options_(options),
      vision_(profile, options.vision),
      trail_(body.chassis()) {}

void Player::place(const Pose& pose) {
  vision_.place(pose);
  carried_.emplace(belief_about(pose, options_.tour.position_error, options_.tour.heading_error),
                   Motion{});
  scene_ = nullptr;
}

Result<> Player::look(const TimedFrame& frame) {
  constexpr double kLeastError = 0.01;
  Motion motion;
  if (const auto then = trail_.at(frame.time)) motion = {then->odometry, then->gyro};
  const Result<const Scene*> scene = vision_.process(frame.image, frame.time, motion);
  if (!scene) return fail(scene.error());
  const bool is_first = std::exchange(scene_, *scene) == nullptr;
  const double elapsed = frame.time - std::exchange(carried_to_, frame.time);

  const bool is_confirmed = scene_->pose && scene_->localisation.status != PoseStatus::kPredicted;
  note_turn(motion, is_first || is_confirmed);

  // A pose that was found with colours in doubt is no good one.
  const Localisation& found = scene_->localisation;
  if (found.pose && scene_->light.status == LightStatus::kKnown) {
    carried_.emplace(belief_about(*found.pose, kLeastError + found.position_error,
                                  kLeastError + found.heading_error),
                     motion);
  } else if (carried_ && is_first) {
    carried_ = PoseFilter(carried_->belief(), motion);
  } else if (carried_) {
    carried_->predict(motion, elapsed);
  }
  return {};
}

void Player::note_turn(const Motion& motion, bool is_found) {
  if (motion.odometry) {
    const double heading = motion.gyro.value_or(motion.odometry->heading);
    turned_ += wrapped(heading - std::exchange(heading_, heading).value_or(heading));
  }
  turned_left_ = std::max(turned_left_, turned_);
  turned_right_ = std::max(turned_right_, -turned_);
  if (is_found) turned_ = turned_left_ = turned_right_ = 0;
}

// Facing a wall is no reason, however long it lasts.
bool Player::needs_tour() const {
  constexpr double kAllRoundAndMore = 3 * std::numbers::pi;
  if (scene_ == nullptr) return false;
  return scene_->light.status == LightStatus::kFailed ||
         (carried_ && turned_left_ + turned_right_ > kAllRoundAndMore);
}

void Player::start_tour() {
  stopping_since_.reset();
  gave_up_ = true;
  if (!carried_) {
    problems_ = {{"no_pose", "the robot needs a tour, but has never known where it is; tell it"}};
    return;
  }
  TourOptions options = options_.tour;
  options.position_error = std::max(options.position_error, carried_->position_error());
  options.heading_error = std::max(options.heading_error, carried_->heading_error());
  // Odometry may have carried the pose through a wall that the robot stopped at.
  Pose pose = trail_.brought_forward(carried_->pose(), carried_to_);
  const Vec2 corner = 0.49 * toured_.field.floor.size.value_or(Vec2{});
  pose.position = {std::clamp(pose.position.x, -corner.x, corner.x),
                   std::clamp(pose.position.y, -corner.y, corner.y)};
  if (Result<Tour> tour = Tour::start(body_, toured_, pose, options)) {
    tour_ = *std::move(tour);
    gave_up_ = false;
  } else {
    problems_ = {tour.error()};
  }
}

void Player::end_tour(const Tour& tour) {
  TourResult result = tour.result();
  problems_ = std::move(result.problems);
  ++tours_;
  // With no floor, as in the dark, the old palettes are the better hope.
  if (result.profile.palette.find(toured_.field.floor.color) != nullptr) {
    toured_ = std::move(result.profile);
  }
  vision_ = Vision(toured_, options_.vision);
  trail_ = Trail(body_.chassis());
  place(tour.pose());
}

Result<> Player::cycle(double now, Strategy strategy) {
  constexpr double kStale = 0.6;
  constexpr double kTimeToStop = 0.7;
  if (tour_) {
    if (Result<> cycled = tour_->cycle(now); !cycled || !tour_->is_over()) return cycled;
    end_tour(*tour_);
    tour_.reset();
    return {};
  }

  const Result<Senses> senses = body_.sense(now);
  if (!senses) return fail(senses.error());
  for (const WheelReading& reading : senses->wheels) trail_.add(reading);
  if (senses->frame) {
    if (Result<> looked = look(*senses->frame); !looked) return looked;
  }
  const bool failed = needs_tour();
  gave_up_ = gave_up_ && failed;
  if (failed && !gave_up_ && !stopping_since_) stopping_since_ = now;
  if (stopping_since_ && now - *stopping_since_ > kTimeToStop) start_tour();
  if (is_touring() || scene_ == nullptr || now - scene_->time > kStale) return body_.drive({}, now);

  std::optional<Pose> pose = scene_->pose;
  if (pose) pose = trail_.brought_forward(*pose, scene_->time);
  return body_.drive(strategy(*scene_, pose), now);
}

}  // namespace ocellus
