#include "ocellus/formats/scene_packet.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "ocellus/vision/obstacles.hpp"

namespace ocellus {
namespace {

double distance_of(const SeenObject* object) {
  return object->position ? norm(*object->position) : std::numeric_limits<double>::infinity();
}

embedded::SceneHead head_of(const Scene& scene, double age) {
  embedded::SceneHead head;
  head.age_ms = static_cast<std::uint16_t>(std::fmin(std::fmax(std::ceil(1000 * age), 0), 65535));
  head.wrong_colors = scene.light.status != LightStatus::kKnown;
  if (scene.pose) {
    head.has_pose = true;
    head.pose = {static_cast<float>(scene.pose->position.x),
                 static_cast<float>(scene.pose->position.y),
                 static_cast<float>(scene.pose->heading)};
  }
  return head;
}

}  // namespace

Result<std::vector<std::string>> packet_names(const Field& field) {
  std::vector<std::string> names;
  const auto add = [&](const auto& objects) {
    for (const auto& object : objects) {
      if (std::ranges::count(names, object.name) == 0) names.push_back(object.name);
    }
  };
  add(field.movables);
  add(field.landmarks);
  if (names.size() > embedded::kMaxSightings) {
    return fail("too_many_objects", "the field names {} objects, and a serial packet holds {}",
                names.size(), embedded::kMaxSightings);
  }

  std::vector<std::string> kinds{std::string(ObstacleFinder::kKind), "robot_blue", "robot_yellow"};
  kinds.insert(kinds.end(), names.begin(), names.end());
  std::map<std::uint16_t, std::string> by_key;
  for (const std::string& kind : kinds) {
    const std::string& first = by_key.emplace(embedded::key_of(kind.c_str()), kind).first->second;
    if (first == kind) continue;
    return fail("same_key",
                "'{}' and '{}' would have the same key in a serial packet; rename one in the field "
                "file",
                first, kind);
  }
  return names;
}

Result<ScenePacker> ScenePacker::of(const Profile& profile) {
  return packet_names(profile.field).map([&](std::vector<std::string> names) {
    ScenePacker packer;
    packer.names_ = std::move(names);
    packer.overhead_ = profile.camera.view == View::kOverhead;
    return packer;
  });
}

embedded::Sighting ScenePacker::sighting_of(const SeenObject& object) {
  const Vec2 position = object.position.value_or(Vec2{});
  kind_ = object.kind;
  return {.key = embedded::key_of(kind_.c_str()),
          .seen = true,
          .has_position = object.position.has_value(),
          .has_id = object.id && *object.id >= 0 && *object.id <= UINT8_MAX,
          .has_heading = object.heading.has_value(),
          .x = static_cast<float>(position.x),
          .y = static_cast<float>(position.y),
          .column = static_cast<std::int16_t>(std::lround(object.pixel.x)),
          .row = static_cast<std::int16_t>(std::lround(object.pixel.y)),
          .confidence = static_cast<float>(object.confidence),
          .id = static_cast<std::uint8_t>(object.id.value_or(0)),
          .heading = static_cast<float>(object.heading.value_or(0))};
}

ScenePacket ScenePacker::pack(const Scene& scene, double age, bool camera_lost) {
  others_.clear();
  for (const SeenObject& object : scene.objects) others_.push_back(&object);
  sightings_.clear();
  for (const std::string& name : names_) {
    const auto likeliest = std::ranges::max_element(others_, {}, [&](const SeenObject* object) {
      return object->kind == name ? object->confidence : -1;
    });
    if (likeliest == others_.end() || (*likeliest)->kind != name) {
      sightings_.push_back({.key = embedded::key_of(name.c_str())});
      continue;
    }
    sightings_.push_back(sighting_of(**likeliest));
    others_.erase(likeliest);
  }
  std::ranges::sort(
      others_, {}, [](const SeenObject* object) { return std::pair(distance_of(object), object); });
  for (const SeenObject* object : others_) sightings_.push_back(sighting_of(*object));

  embedded::SceneHead head = head_of(scene, age);
  head.camera_lost = camera_lost;
  head.overhead = overhead_;
  return embedded::scene_packet(head, sightings_.data(), sightings_.size());
}

}  // namespace ocellus
