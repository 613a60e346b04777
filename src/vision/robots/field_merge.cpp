#include "ocellus/vision/field_merge.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "ocellus/field/robot_size.hpp"
#include "ocellus/field/teams.hpp"

namespace ocellus {
namespace {

constexpr std::size_t kUsualObjects = 128;
// Seconds that a track lasts unseen.
constexpr double kReportLife = 0.5;

}  // namespace

FieldMerge::FieldMerge(const Field& field)
    : movables_(field.movables),
      robot_radius_(usual_robot_size(field.markers, field.floor.size.value_or(Vec2{})).radius) {
  groups_.reserve(kUsualObjects);
  tracks_.reserve(2 * kUsualObjects);
  merged_.objects.reserve(kUsualObjects);
  merged_.events.reserve(8);
}

// How far apart two sightings of one thing may be. Cameras do not fire together, so that is more
// than their errors; but two robots that only their places tell apart may touch.
double FieldMerge::reach(const SeenObject& one, std::optional<int> other_id) const {
  const bool same_id = one.id && one.id == other_id;
  return (same_id || !is_robot(one.kind) ? 6 : 1.2) * robot_radius_;
}

void FieldMerge::add(const SeenObject& object, int scene) {
  constexpr double kLeastError = 0.001;
  if (!object.position) return;
  const Vec2 position = *object.position;
  Group* nearest = nullptr;
  double least = 1;
  for (Group& group : groups_) {
    if (group.last_scene == scene || group.object.kind != object.kind) continue;
    const double apart =
        norm(group.object.position.value_or(Vec2{}) - position) / reach(object, group.object.id);
    if (apart >= least) continue;
    nearest = &group;
    least = apart;
  }
  const double weight = std::pow(std::max(object.position_error, kLeastError), -2);
  const Vec2 facing = object.heading ? weight * towards(*object.heading) : Vec2{};
  if (nearest == nullptr) return groups_.push_back({object, scene, weight, facing});

  Group& group = *nearest;
  const SeenObject before = group.object;
  if (object.position_error < before.position_error) group.object = object;
  group.object.position = (group.weight * before.position.value_or(Vec2{}) + weight * position) /
                          (group.weight + weight);
  group.object.confidence = std::max(before.confidence, object.confidence);
  group.object.id = before.id ? before.id : object.id;
  group.disputed = group.disputed || (before.id && object.id && before.id != object.id);
  group.facing = group.facing + facing;
  if (before.heading || object.heading) group.object.heading = angle_of(group.facing);
  group.weight += weight;
  group.last_scene = scene;
}

// Each camera may offer a ball of its own, but the field has only so many.
void FieldMerge::keep_likeliest() {
  std::ranges::sort(groups_, {}, [](const Group& group) {
    const SeenObject& object = group.object;
    return std::tuple(is_robot(object.kind), object.kind, !object.id, object.id, -object.confidence,
                      object.pixel.x);
  });
  for (Group& group : groups_) {
    const std::string_view kind = group.object.kind;
    const auto most = std::ranges::count(movables_, kind, &Movable::name);
    if (most > 0 && std::ranges::count(merged_.objects, kind, &SeenObject::kind) == most) continue;
    if (group.disputed) group.object.id.reset();
    merged_.objects.push_back(group.object);
  }
}

void FieldMerge::number_tracks() {
  std::erase_if(tracks_, [&](const Track& track) {
    return std::abs(merged_.time - track.seen_at) > kReportLife || tracks_.size() > kUsualObjects;
  });
  for (Track& track : tracks_) track.taken = false;
  for (SeenObject& object : merged_.objects) {
    const Vec2 position = object.position.value_or(Vec2{});
    const auto apart = [&](const Track& track) {
      const bool other_id = track.id && object.id && track.id != object.id;
      if (track.taken || track.kind != object.kind || other_id) return 1.0;
      return norm(track.position - position) / reach(object, track.id);
    };
    auto track = std::ranges::min_element(tracks_, {}, apart);
    if (track == tracks_.end() || apart(*track) >= 1) {
      track = tracks_.insert(tracks_.end(),
                             {.kind = std::string(object.kind), .number = ++last_track_});
    }
    if (object.id) track->id = object.id;
    track->position = position;
    track->seen_at = merged_.time;
    track->taken = true;
    object.track = track->number;
  }
}

const Scene& FieldMerge::merge(std::span<const Scene* const> scenes) {
  groups_.clear();
  merged_.objects.clear();
  merged_.events.clear();
  merged_.light = {};
  int count = 0;
  for (const Scene* scene : scenes) {
    if (scene == nullptr) continue;
    if (count == 0 || scene->time > merged_.time) merged_.time = scene->time;
    if (count == 0 || scene->light.status > merged_.light.status) merged_.light = scene->light;
    for (const std::string_view event : scene->events) {
      if (std::ranges::count(merged_.events, event) == 0) merged_.events.push_back(event);
    }
    for (const SeenObject& object : scene->objects) add(object, count);
    ++count;
  }
  keep_likeliest();
  number_tracks();
  return merged_;
}

}  // namespace ocellus
