#include "ocellus/formats/results_json.hpp"

#include "json.hpp"
#include "ocellus/formats/names.hpp"

namespace ocellus {
namespace {

Json point_json(Vec2 point, int decimals) {
  return {rounded(point.x, decimals), rounded(point.y, decimals)};
}

Json pose_json(const std::optional<Pose>& pose) {
  if (!pose) return nullptr;
  return {rounded(pose->position.x, 4), rounded(pose->position.y, 4), rounded(pose->heading, 4)};
}

Json object_json(const SeenObject& object) {
  return {{"kind", object.kind},
          {"pixel", point_json(object.pixel, 2)},
          {"position", object.position ? point_json(*object.position, 4) : Json()},
          {"confidence", rounded(object.confidence, 3)},
          {"box", {object.box.left, object.box.top, object.box.right, object.box.bottom}},
          {"track", object.track}};
}

Json names_json(const Field& field, std::span<const Label> labels) {
  Json names = Json::array();
  for (const Label label : labels) names.push_back(field.name_of(label));
  return names;
}

}  // namespace

std::string scene_json(const Scene& scene, std::int64_t frame, std::string_view source) {
  Json objects = Json::array();
  for (const SeenObject& object : scene.objects) objects.push_back(object_json(object));
  return compact({{"frame", frame},
                  {"source", source},
                  {"t", rounded(scene.time, 6)},
                  {"pose", pose_json(scene.pose)},
                  {"events", scene.events},
                  {"objects", std::move(objects)}});
}

std::string calibration_json(const Calibration& calibration) {
  const Profile& profile = calibration.profile;
  return compact({{"learned", names_json(profile.field, calibration.learned)},
                  {"unseen", names_json(profile.field, calibration.unseen)},
                  {"geometry", false},
                  {"view", name_of(profile.camera.view)},
                  {"size", {profile.camera.size.width, profile.camera.size.height}},
                  {"frames_used", calibration.frames_used.size()},
                  {"problems", problems_json(calibration.problems)}});
}

std::string classes_json(const Field& field) { return compact(class_names(field)); }

}  // namespace ocellus
