#include "ocellus/formats/rig_json.hpp"

#include "json.hpp"
#include "ocellus/formats/results_json.hpp"

namespace ocellus {

std::string rig_json(const Scene& scene, std::int64_t frame, std::string_view source,
                     const Profile& profile, const Rig& rig, const std::optional<LiveState>& live) {
  std::string line = scene_json(scene, frame, source);
  if (!live && profile.camera_count() == 1) return line;
  Json json = Json::parse(line);
  if (live) json.update({{"age", rounded(live->age, 4)}, {"dropped", live->dropped}});
  if (profile.camera_count() == 1) return compact(json);

  const auto name = [&](int camera) { return name_of(profile.camera_at(camera).camera); };
  for (std::size_t i = 0; i < scene.objects.size(); ++i) {
    json["objects"][i]["camera"] = name(rig.camera_of(scene.objects[i]));
  }
  Json& lost = json["lost"] = Json::array();
  for (int camera = 0; camera < profile.camera_count(); ++camera) {
    if (rig.is_lost(camera)) lost.push_back(name(camera));
  }
  return compact(json);
}

}  // namespace ocellus
