#include "json.hpp"
#include "ocellus/field/teams.hpp"
#include "ocellus/formats/ssl_packets.hpp"

namespace ocellus {
namespace {

Json pair_json(Vec2 pair, int decimals = 4) {
  return {rounded(pair.x, decimals), rounded(pair.y, decimals)};
}

Json triple_json(Vec3 point) {
  return {rounded(point.x, 4), rounded(point.y, 4), rounded(point.z, 4)};
}

Json detection_json(const SslDetection& detection) {
  Json objects = Json::array();
  for (const SeenObject& object : detection.objects) {
    Json& json =
        objects.emplace_back(Json{{"kind", object.kind},
                                  {"pixel", pair_json(object.pixel, 2)},
                                  {"position", pair_json(object.position.value_or(Vec2{}))},
                                  {"confidence", rounded(object.confidence, 3)}});
    if (!is_robot(object.kind)) continue;
    json["id"] = object.id ? Json(*object.id) : Json();
    json["heading"] = object.heading ? Json(rounded(*object.heading, 4)) : Json();
  }
  const auto& [camera, frame, captured, sent] = detection.stamp;
  return {{"camera", camera},
          {"frame", frame},
          {"captured", captured},
          {"sent", sent},
          {"objects", std::move(objects)}};
}

Json camera_json(const SslCamera& camera) {
  return {{"id", camera.id},
          {"size", {camera.size.width, camera.size.height}},
          {"focal", rounded(camera.focal, 3)},
          {"centre", pair_json(camera.centre, 3)},
          {"distortion", rounded(camera.distortion, 6)},
          {"turn", camera.turn},
          {"shift", triple_json(camera.shift)},
          {"position", camera.position ? triple_json(*camera.position) : Json()}};
}

Json geometry_json(const SslGeometry& geometry) {
  Json json{{"size", pair_json(geometry.size)},
            {"margin", pair_json(geometry.margin)},
            {"goal", pair_json(geometry.goal)},
            {"penalty_area", geometry.penalty_area ? pair_json(*geometry.penalty_area) : Json()},
            {"segments", Json::array()},
            {"arcs", Json::array()},
            {"cameras", Json::array()}};
  for (const auto& [name, line, width] : geometry.segments) {
    json["segments"].push_back({{"name", name},
                                {"from", pair_json(line.from)},
                                {"to", pair_json(line.to)},
                                {"width", rounded(width, 4)}});
  }
  for (const auto& [name, arc, width] : geometry.arcs) {
    json["arcs"].push_back({{"name", name},
                            {"centre", pair_json(arc.centre)},
                            {"radius", rounded(arc.radius, 4)},
                            {"angles", pair_json({arc.from, arc.to})},
                            {"width", rounded(width, 4)}});
  }
  for (const SslCamera& camera : geometry.cameras) json["cameras"].push_back(camera_json(camera));
  return json;
}

}  // namespace

std::string ssl_packet_json(const SslPacket& packet, double received) {
  return compact({{"received", received},
                  {"detection", packet.detection ? detection_json(*packet.detection) : Json()},
                  {"geometry", packet.geometry ? geometry_json(*packet.geometry) : Json()}});
}

}  // namespace ocellus
