#include "ocellus/robot/scene_fusion.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "ocellus/core/numbers.hpp"

namespace ocellus {
namespace {

// How quickly a scene goes out of date: metres and radians a second.
constexpr double kSpeed = 1;
constexpr double kSpin = 2;
constexpr double kMemoryLife = 0.5;

bool agree(const Pose& a, const Pose& b, double apart) {
  constexpr double kMetres = 0.3;
  constexpr double kRadians = 0.35;
  return norm(a.position - b.position) < kMetres + 2 * kSpeed * apart &&
         std::abs(wrapped(a.heading - b.heading)) < std::min(kRadians + 2 * kSpin * apart, 1.5);
}

/// The pose that a camera gives, or one of those between which it cannot decide.
std::optional<Pose> pose_like(const Localisation& found, const Pose& pose, double apart) {
  if (found.pose && agree(*found.pose, pose, apart)) return found.pose;
  if (found.status != PoseStatus::kAmbiguous) return std::nullopt;
  for (const Pose& candidate : found.candidates) {
    if (agree(candidate, pose, apart)) return candidate;
  }
  return std::nullopt;
}

/// A weighted mean of poses near a first one.
class PoseMean {
 public:
  explicit PoseMean(const Pose& near) : near_(near) {}

  void add(const Pose& pose, const Localisation& found, double age) {
    // A camera that cannot decide states no error.
    constexpr double kUsualError = 0.05;
    const double position_error = found.pose ? found.position_error : kUsualError;
    const double heading_error = found.pose ? found.heading_error : kUsualError;
    const double for_position = 1 / (1e-8 + squared(position_error) + squared(kSpeed * age));
    const double for_heading = 1 / (1e-8 + squared(heading_error) + squared(kSpin * age));
    position_ = position_ + for_position * pose.position;
    turn_ += for_heading * wrapped(pose.heading - near_.heading);
    position_weight_ += for_position;
    heading_weight_ += for_heading;
  }

  [[nodiscard]] bool empty() const { return position_weight_ == 0; }

  void store(Localisation& result) const {
    result.pose = {position_ / position_weight_, wrapped(near_.heading + turn_ / heading_weight_)};
    result.position_error = 1 / std::sqrt(position_weight_);
    result.heading_error = 1 / std::sqrt(heading_weight_);
  }

 private:
  Pose near_;
  Vec2 position_;
  double turn_ = 0;
  double position_weight_ = 0;
  double heading_weight_ = 0;
};

}  // namespace

void apply_mount(const Mount& mount, Scene& scene) {
  if (mount == Mount{}) return;
  const Pose camera = mount.pose();
  for (SeenObject& object : scene.objects) {
    if (object.position) object.position = camera.to_field(*object.position);
    if (object.heading) object.heading = wrapped(*object.heading + mount.heading);
  }
  const auto of_robot = [&](const Pose& pose) {
    return Pose{pose.to_field(camera.to_robot({})), wrapped(pose.heading - mount.heading)};
  };
  Localisation& found = scene.localisation;
  std::ranges::transform(found.candidates, found.candidates.begin(), of_robot);
  if (!found.pose) return;
  scene.pose = found.pose = of_robot(*found.pose);
  found.position_error =
      std::hypot(found.position_error, found.heading_error * norm(mount.position));
}

SceneFusion::SceneFusion(const Field& field)
    : targets_(targets_of(field, View::kMirror)), landmarks_(field.landmarks) {}

void SceneFusion::reset() {
  memory_.reset();
  links_.clear();
  last_track_ = 0;
}

void SceneFusion::fuse(std::span<const Scene* const> scenes, Scene& fused) {
  fuse_poses(scenes, fused);
  groups_.clear();
  std::swap(links_, earlier_links_);
  links_.clear();
  for (int camera = 0; camera < std::ssize(scenes); ++camera) {
    if (scenes[camera] == nullptr) continue;
    for (const SeenObject& object : scenes[camera]->objects) {
      add(object, camera, std::abs(fused.time - scenes[camera]->time));
    }
  }
  number_tracks();
  keep_likeliest(fused.objects);
}

// The surest camera. Among equals it is one that goes on from the last pose, so that two that
// disagree do not take turns.
const Scene* SceneFusion::leader(std::span<const Scene* const> scenes, double time) const {
  const auto standing = [&](const Scene* scene) {
    if (scene == nullptr) return std::tuple(-1, false, 0.0);
    const Localisation& found = scene->localisation;
    const bool goes_on = memory_ && pose_like(found, memory_->pose, time - memory_->time);
    return std::tuple(static_cast<int>(found.status), goes_on, found.support);
  };
  return scenes.empty() ? nullptr : *std::ranges::max_element(scenes, {}, standing);
}

void SceneFusion::fuse_poses(std::span<const Scene* const> scenes, Scene& fused) {
  if (memory_ && !(std::abs(fused.time - memory_->time) < kMemoryLife)) memory_.reset();
  disagreed_ = false;
  const Scene* const first = leader(scenes, fused.time);
  Localisation& result = fused.localisation;
  static const Localisation lost;
  result = first != nullptr ? first->localisation : lost;
  if (result.status == PoseStatus::kAmbiguous && memory_) {
    // Another camera may have told the field's halves apart a moment ago.
    if (const auto same = pose_like(result, memory_->pose, fused.time - memory_->time)) {
      result.pose = same;
      if (memory_->side_known) result.status = PoseStatus::kSeen;
    }
  }
  fused.pose = result.pose;
  if (first == nullptr || !result.pose) return;

  PoseMean mean(*result.pose);
  for (const Scene* scene : scenes) {
    if (scene == nullptr) continue;
    const Localisation& found = scene->localisation;
    const auto same = pose_like(found, *fused.pose, std::abs(scene->time - first->time));
    if (same) mean.add(*same, found, std::abs(fused.time - scene->time));
    if (same && found.status == PoseStatus::kAmbiguous && result.status == PoseStatus::kPredicted) {
      result.status = PoseStatus::kSeen;
    }
    disagreed_ = disagreed_ || (!same && found.status == PoseStatus::kSeen);
  }
  if (!mean.empty()) mean.store(result);
  if (result.status != PoseStatus::kAmbiguous) result.candidates.clear();
  fused.pose = result.pose;
  memory_ = {*result.pose, fused.time, result.status != PoseStatus::kAmbiguous};
}

// Two cameras may each see one end of a goal, or one side of a robot.
double SceneFusion::extent_of(std::string_view kind) const {
  constexpr double kSmall = 0.1;
  double extent = kSmall;
  for (const Landmark& landmark : landmarks_) {
    if (landmark.name == kind) extent = std::max(extent, norm(landmark.to - landmark.from));
  }
  return extent;
}

void SceneFusion::add(const SeenObject& object, int camera, double age) {
  constexpr double kMountError = 0.1;  // Radians.
  const double range = norm(object.position.value_or(Vec2{}));
  const double error = std::hypot(object.position_error, age * (kSpeed + kSpin * range), 1e-4);
  Group* nearest = nullptr;
  double least = 1;
  for (Group& group : groups_) {
    const SeenObject& other = group.object;
    if (group.last_camera == camera || other.kind != object.kind || !other.position ||
        !object.position) {
      continue;
    }
    const double reach = 3 * std::sqrt(squared(error) + 1 / group.weight) + kMountError * range +
                         extent_of(object.kind);
    if (const double apart = norm(*other.position - *object.position) / reach; apart < least) {
      least = apart;
      nearest = &group;
    }
  }

  const double weight = 1 / squared(error);
  if (nearest == nullptr) {
    nearest = &groups_.emplace_back(Group{object, weight, camera});
  } else {
    const SeenObject before = nearest->object;
    const double share = weight / (weight + nearest->weight);
    SeenObject& both = nearest->object = share > 0.5 ? object : before;
    both.position = *before.position + share * (*object.position - *before.position);
    both.confidence = std::max(before.confidence, object.confidence);
    nearest->weight += weight;
    nearest->last_camera = camera;
    both.position_error = std::min(both.position_error, 1 / std::sqrt(nearest->weight));
  }
  if (object.track != 0) {
    links_.push_back({camera, object.track, static_cast<int>(nearest - groups_.data())});
  }
}

// An object keeps the oldest number that any camera's track of it had, so it can cross over.
void SceneFusion::number_tracks() {
  for (Group& group : groups_) group.object.track = 0;
  std::ranges::sort(earlier_links_, {}, &Link::track);
  for (const Link& earlier : earlier_links_) {
    const auto link = std::ranges::find_if(links_, [&](const Link& each) {
      return each.camera == earlier.camera && each.own_track == earlier.own_track;
    });
    const bool taken = std::ranges::any_of(
        groups_, [&](const Group& group) { return group.object.track == earlier.track; });
    if (link == links_.end() || taken) continue;
    if (int& track = groups_[link->group].object.track; track == 0) track = earlier.track;
  }
  for (Link& link : links_) {
    int& track = groups_[link.group].object.track;
    if (track == 0) track = ++last_track_;
    link.track = track;
  }
  // A camera's track outlasts a few frames without a sighting, and so must its number.
  constexpr std::size_t kMostLinks = 64;
  links_.reserve(kMostLinks);
  for (auto earlier = earlier_links_.rbegin();
       earlier != earlier_links_.rend() && links_.size() < kMostLinks; ++earlier) {
    const bool renewed = std::ranges::any_of(links_, [&](const Link& each) {
      return each.camera == earlier->camera && each.own_track == earlier->own_track;
    });
    if (!renewed) links_.push_back(*earlier);
  }
}

// A field with one ball has one however the cameras differ, or if they cannot place it.
void SceneFusion::keep_likeliest(std::vector<SeenObject>& objects) {
  std::ranges::sort(groups_, std::greater{}, [](const Group& group) {
    const SeenObject& object = group.object;
    return std::tuple(object.confidence, group.weight, object.pixel.x, object.pixel.y);
  });
  objects.clear();
  for (const Group& group : groups_) {
    int most = 0;
    for (const Target& target : targets_)
      most += target.name == group.object.kind ? target.count : 0;
    if (most == 0 || std::ranges::count(objects, group.object.kind, &SeenObject::kind) < most) {
      objects.push_back(group.object);
    }
  }
}

}  // namespace ocellus
