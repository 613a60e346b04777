#include "ocellus/formats/results_json.hpp"

#include "json.hpp"
#include "ocellus/field/teams.hpp"
#include "ocellus/formats/geometry_text.hpp"
#include "ocellus/formats/names.hpp"

namespace ocellus {
namespace {

constexpr std::array kHeightSources{"given", "lines", "landmarks", "guess"};

/// To a tenth of a millimetre or of a milliradian.
Json measure_json(double value, bool known = true) {
  return known ? Json(rounded(value, 4)) : Json();
}

Json point_json(Vec2 point, int decimals) {
  return {rounded(point.x, decimals), rounded(point.y, decimals)};
}

Json pose_json(const std::optional<Pose>& pose) {
  if (!pose) return nullptr;
  return {rounded(pose->position.x, 4), rounded(pose->position.y, 4), rounded(pose->heading, 4)};
}

Json object_json(const SeenObject& object) {
  Json json{{"kind", object.kind},
            {"pixel", point_json(object.pixel, 2)},
            {"position", object.position ? point_json(*object.position, 4) : Json()},
            {"position_error", measure_json(object.position_error, object.position.has_value())},
            {"confidence", rounded(object.confidence, 3)},
            {"box", {object.box.left, object.box.top, object.box.right, object.box.bottom}},
            {"track", object.track}};
  if (is_robot(object.kind)) {
    json["id"] = object.id ? Json(*object.id) : Json();
    json["heading"] = measure_json(object.heading.value_or(0), object.heading.has_value());
  }
  return json;
}

Json localisation_json(const Localisation& localisation) {
  const bool has_pose = localisation.pose.has_value();
  Json candidates = Json::array();
  for (const Pose& pose : localisation.candidates) candidates.push_back(pose_json(pose));
  return {{"status", name_of(localisation.status)},
          {"position_error", measure_json(localisation.position_error, has_pose)},
          {"heading_error", measure_json(localisation.heading_error, has_pose)},
          {"candidates", std::move(candidates)}};
}

Json light_json(const LightState& light) {
  Json flicker;
  if (light.flicker) {
    flicker = {{"depth", rounded(light.flicker->depth, 3)},
               {"exposure", rounded(light.flicker->exposure, 6)}};
  }
  return {{"status", name_of(light.status)}, {"palette", light.palette}, {"flicker", flicker}};
}

Json geometry_json(const Calibration& calibration) {
  if (!calibration.geometry) return nullptr;
  const GeometryLearning& geometry = *calibration.geometry;
  Json bands = Json::array();
  for (const GeometryCheck::Band& band : geometry.check.bands) {
    bands.push_back({{"from", measure_json(band.from)},
                     {"to", measure_json(band.to)},
                     {"points", band.points},
                     {"median", measure_json(band.median)},
                     {"p90", measure_json(band.worst_tenth)}});
  }
  Json frames = Json::array();
  for (const auto& [number, located, residual] : left_out_frames(calibration)) {
    frames.push_back({{"frame", number},
                      {"localised", located},
                      {"residual_px", located ? Json(rounded(residual, 3)) : Json()}});
  }
  return {{"model", name_of(geometry.camera.optics)},
          {"height", measure_json(geometry.camera.mounting.position.z)},
          {"height_error", measure_json(geometry.height_error)},
          {"height_source", kHeightSources.at(static_cast<std::size_t>(geometry.height_source))},
          {"range", measure_json(geometry.range)},
          {"residual_px", rounded(geometry.check.residual_px, 3)},
          {"error_by_range", std::move(bands)},
          {"left_out", std::move(frames)}};
}

Json names_json(const Field& field, std::span<const Label> labels) {
  Json names = Json::array();
  for (const Label label : labels) names.push_back(field.name_of(label));
  return names;
}

Json lights_json(const Calibration& calibration) {
  const Field& field = calibration.profile.field;
  Json lights = Json::array();
  for (const CalibratedLight& light : calibration.lights) {
    const auto gain = [](float shift) { return rounded(std::exp(shift), 3); };
    lights.push_back({{"frames", light.frames},
                      {"learned", names_json(field, light.learned)},
                      {"unseen", names_json(field, light.unseen)},
                      {"gain", {gain(light.shift.r), gain(light.shift.g), gain(light.shift.b)}}});
  }
  return lights;
}

}  // namespace

std::string scene_json(const Scene& scene, std::int64_t frame, std::string_view source) {
  Json objects = Json::array();
  for (const SeenObject& object : scene.objects) objects.push_back(object_json(object));
  return compact({{"frame", frame},
                  {"source", source},
                  {"t", rounded(scene.time, 6)},
                  {"pose", pose_json(scene.pose)},
                  {"localisation", localisation_json(scene.localisation)},
                  {"light", light_json(scene.light)},
                  {"events", scene.events},
                  {"objects", std::move(objects)}});
}

std::string calibration_json(const Calibration& calibration) {
  const Profile& profile = calibration.profile;
  return compact({{"learned", names_json(profile.field, calibration.learned)},
                  {"unseen", names_json(profile.field, calibration.unseen)},
                  {"geometry", calibration.geometry.has_value()},
                  {"view", name_of(profile.camera.view)},
                  {"size", {profile.camera.size.width, profile.camera.size.height}},
                  {"frames_used", calibration.frames_used.size()},
                  {"lights", lights_json(calibration)},
                  {"camera", geometry_json(calibration)},
                  {"problems", problems_json(calibration.problems)}});
}

std::string classes_json(const Field& field) { return compact(class_names(field)); }

}  // namespace ocellus
