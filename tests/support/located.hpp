#pragma once

#include <algorithm>
#include <vector>

#include "ocellus/core/statistics.hpp"
#include "support/rendered.hpp"

// Scoring poses and positions on rendered frames, for tests and benchmarks.
namespace ocellus::test {

/// The robot's true pose in the frame that calibration uses. That has its origin under the camera,
/// and takes the camera's turn about the vertical for none, since no line can reveal it.
inline Pose true_pose(const sim::World& world, const sim::Moment& moment) {
  if (world.view == View::kOverhead) return {};
  const sim::Camera& camera = world.camera;
  const Vec2 ahead =
      world.view == View::kMirror ? -1 * sim::below(camera.down) : sim::below(camera.axis);
  return {moment.robot.to_field(sim::below(camera.position)),
          moment.robot.heading + angle_of(ahead)};
}

struct Errors {
  int frames = 0;
  std::vector<double> position;  ///< Metres, for each frame that got a pose.
  std::vector<double> heading;
  std::vector<double> sigmas;  ///< The position's error over the one that was reported.
  std::vector<double> ball;    ///< Of balls that were found within `ball_range`.
  int robots = 0;              ///< Within four of their diameters.
  int robots_found = 0;
  int obstacles_invented = 0;

  void add(const sim::World& world, const sim::Moment& moment, const Scene& scene,
           double ball_range = 1) {
    const Pose truth = true_pose(world, moment);
    ++frames;
    if (scene.pose) {
      const bool either_end =
          world.field.landmarks.empty() && std::cos(scene.pose->heading - truth.heading) < 0;
      const Pose pose = either_end ? opposite(*scene.pose) : *scene.pose;
      position.push_back(norm(pose.position - truth.position));
      heading.push_back(std::abs(wrapped(pose.heading - truth.heading)));
      sigmas.push_back(position.back() / scene.localisation.position_error);
    }
    for (const SeenObject& object : scene.objects) {
      if (object.kind != "ball" || !object.position || moment.balls.empty()) continue;
      const Vec2 place = truth.to_robot(moment.balls.front().position);
      if (norm(place) <= ball_range) ball.push_back(norm(*object.position - place));
    }
    if (world.view != View::kOverhead) add_obstacles(world, moment, scene, truth);
  }

  Errors& operator+=(const Errors& other) {
    for (const auto list : {&Errors::position, &Errors::heading, &Errors::sigmas, &Errors::ball}) {
      (this->*list).insert((this->*list).end(), (other.*list).begin(), (other.*list).end());
    }
    for (const auto count :
         {&Errors::frames, &Errors::robots, &Errors::robots_found, &Errors::obstacles_invented}) {
      this->*count += other.*count;
    }
    return *this;
  }

 private:
  void add_obstacles(const sim::World& world, const sim::Moment& moment, const Scene& scene,
                     const Pose& truth) {
    const auto is_it = [&](const SeenObject& object, const Pose& robot) {
      const Vec2 place = truth.to_robot(robot.position);
      return object.kind == "obstacle" && object.position &&
             norm(*object.position - place) < world.robot_radius + 0.15 * norm(place);
    };
    for (const Pose& robot : moment.others) {
      if (norm(robot.position - truth.position) > 8 * world.robot_radius) continue;
      ++robots;
      robots_found +=
          std::ranges::any_of(scene.objects, [&](const SeenObject& o) { return is_it(o, robot); })
              ? 1
              : 0;
    }
    // A hand on the field is an obstacle too.
    if (!moment.distractors.empty()) return;
    obstacles_invented += std::ranges::count_if(scene.objects, [&](const SeenObject& object) {
      return object.kind == "obstacle" &&
             std::ranges::none_of(moment.others,
                                  [&](const Pose& robot) { return is_it(object, robot); });
    });
  }
};

/// Adds the errors from single frames, on moments that `render_frames` never shows.
inline void locate_new_frames(const sim::World& world, const Profile& profile, int count,
                              Errors& errors, double ball_range = 1) {
  Vision vision(profile, {.stills = true});
  for (int i = 0; i < count; ++i) {
    const sim::Moment moment = sim::draw_moment(world, 100 + i);
    const RgbImage frame = sim::render(world, moment).frame;
    errors.add(world, moment, *vision.process(view_of(frame), 0).value(), ball_range);
  }
}

}  // namespace ocellus::test
