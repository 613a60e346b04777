#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include "ocellus/field/description.hpp"
#include "support/rendered.hpp"

// A robot that circles the centre of a field with the ball ahead, for tests of changing light.
namespace ocellus::test {

inline sim::World lit(sim::World world, sim::Color factor) {
  world.lighting = sim::scaled(world.lighting, factor);
  return world;
}

inline sim::Moment circling(const sim::World& world, int frame) {
  sim::Moment moment = sim::draw_moment(world, 0);
  const double angle = 0.03 * frame;
  moment.seed += frame;
  moment.exposure = 1;
  moment.others.clear();
  moment.robot = {0.25 * towards(angle), angle + 2.2};
  moment.balls.at(0).position =
      moment.robot.to_field({world.view == View::kForward ? 0.4 : 0.2, 0.03});
  return moment;
}

class Play {
 public:
  /// Changes a frame before it is seen. The number counts from the start of the stretch.
  using Meddling = std::function<void(RgbImage&, int)>;

  explicit Play(const Profile& profile, const VisionOptions& options = {})
      : vision(profile, options), field_(profile.field) {}

  /// Returns the events of a stretch, in order.
  std::vector<std::string> run(const sim::World& world, int frames, const Meddling& meddle = {}) {
    std::vector<std::string> events;
    for (int i = 0; i < frames; ++i, ++frame_) {
      last_ = sim::render(world, circling(world, frame_));
      if (meddle) meddle(last_.frame, i);
      scene = vision.process(view_of(last_.frame), frame_ / 30.0).value();
      events.insert(events.end(), scene->events.begin(), scene->events.end());
    }
    return events;
  }

  /// Over a few frames more.
  double accuracy(const sim::World& world) {
    sim::Score score(field_);
    for (int i = 0; i < 6; ++i) {
      run(world, 2);
      score.add(last_.truth, vision.labels(view_of(last_.frame)), {});
    }
    return score.accuracy();
  }

  [[nodiscard]] bool sees_ball() const {
    return sim::finds(field_, last_.truth, scene->objects, "ball").value_or(false);
  }

  Vision vision;
  const Scene* scene = nullptr;

 private:
  Field field_;
  sim::Rendering last_;
  int frame_ = 0;
};

}  // namespace ocellus::test
