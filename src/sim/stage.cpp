#include "stage.hpp"

#include "props.hpp"
#include "robots.hpp"
#include "shapes.hpp"

namespace ocellus::sim {
namespace {

void assemble(const World& world, const Moment& moment, float lift, Stage& stage) {
  std::vector<Solid>& solids = stage.solids;
  std::vector<std::string>& names = stage.object_names;
  solids.clear();
  names.clear();
  for (const Solid& part : world.body) solids.push_back(placed(part, moment.robot, lift));
  solids.insert(solids.end(), world.scenery.begin(), world.scenery.end());
  solids.insert(solids.end(), moment.distractors.begin(), moment.distractors.end());
  for (const Landmark& landmark : world.field.landmarks) names.push_back(landmark.name);

  for (const Ball& ball : moment.balls) {
    const Movable& movable = world.field.movables.at(ball.movable);
    const auto radius = static_cast<float>(*movable.diameter / 2);
    solids.push_back({sphere(above(ball.position, radius), radius),
                      painted(world, movable.color, 2), static_cast<int>(names.size())});
    names.push_back(movable.name);
  }
  for (int i = 0; i < std::ssize(moment.others); ++i) {
    for (const Solid& part : other_robot(world, i, static_cast<int>(names.size()))) {
      solids.push_back(placed(part, moment.others[i]));
    }
    if (const auto team = team_of(world.field, i)) {
      names.push_back("robot_" + std::string(world.field.name_of(*team)));
    }
  }
}

}  // namespace

void Stage::set(const World& shown, const Moment& moment, float lift) {
  world = &shown;
  const Pose carrier = shown.view == View::kOverhead ? Pose{} : moment.robot;
  position = above(carrier.position, lift);
  heading = towards(carrier.heading);
  assemble(shown, moment, lift, *this);

  std::vector<Capsule> capsules;
  hulls.resize(padded(static_cast<int>(solids.size())) / kMostLanes);
  for (int i = 0; i < std::ssize(solids); ++i) {
    const Capsule& hull = capsules.emplace_back(hull_of(solids[i]));
    hulls[i / kMostLanes].from.set(i % kMostLanes, hull.from);
    hulls[i / kMostLanes].to.set(i % kMostLanes, hull.to);
    hulls[i / kMostLanes].radius[i % kMostLanes] = hull.radius;
  }
  carpet.lay(shown, capsules);
}

}  // namespace ocellus::sim
