#include "camera_json.hpp"

#include "ocellus/optics/parameters.hpp"
#include "ocellus/robot/cameras.hpp"
#include "overhead_json.hpp"
#include "packing.hpp"
#include "sensor_json.hpp"

namespace ocellus {
namespace {

constexpr double kFarthestCamera = 1000;  // Metres.

Json json_of(const auto& value) { return Json(value); }
Json json_of(Vec2 point) { return {point.x, point.y}; }
Json json_of(Vec3 point) { return {point.x, point.y, point.z}; }

void read(const JsonEntry& entry, double& value) { value = entry.number(); }

void read(const JsonEntry& entry, Vec2& point) {
  const auto [x, y] = entry.numbers<2>();
  point = {x, y};
}

void read(const JsonEntry& entry, Vec3& point) {
  const auto [x, y, z] = entry.numbers<3>();
  point = {x, y, z};
}

template <std::size_t N>
void read(const JsonEntry& entry, std::array<double, N>& values) {
  values = entry.numbers<N>();
}

template <class Item>
void read(const JsonEntry& entry, std::vector<Item>& list) {
  for (const JsonEntry& item : entry.items()) read(item, list.emplace_back());
}

template <class... Models>
auto blank_models(std::type_identity<std::variant<Models...>>) {
  return Names<Optics, sizeof...(Models)>{{{Models::kName, Models{}}...}};
}

Optics read_optics(const JsonEntry& entry) {
  Optics optics = entry["model"].choice(blank_models(std::type_identity<Optics>{}));
  const auto read_one = [&](const char* name, auto& value) { read(entry[name], value); };
  std::visit([&](auto& model) { for_each_parameter(model, read_one); }, optics);
  if (const Result<> sound = check_optics(optics); !sound) {
    throw JsonMistake(entry.path() + "." + sound.error().message);
  }
  return optics;
}

Json optics_json(const Optics& optics) {
  Json json{{"model", name_of(optics)}};
  const auto write_one = [&](const char* name, const auto& value) { json[name] = json_of(value); };
  std::visit([&](const auto& model) { for_each_parameter(model, write_one); }, optics);
  return json;
}

/// Loosely enough for axes that were typed to four places.
bool is_orthonormal(const Mat3& axes) {
  const Mat3 miss = transposed(axes) * axes + diagonal({-1, -1, -1});
  return norm(miss.x) + norm(miss.y) + norm(miss.z) < 2e-3;
}

Placement read_placement(const JsonEntry& entry) {
  Placement placement{.error_px = entry["error_px"].amount(),
                      .range = entry["range"].amount(),
                      .height_error = entry["height_error"].amount(),
                      .scale_error = entry.has("scale_error") ? entry["scale_error"].amount() : 0};
  auto& [position, axes] = placement.mounting;
  read(entry["position"], position);
  entry["position"].require(
      position.z > 0 && norm(position) <= kFarthestCamera,
      fmt::format("should be above the floor, and within {} m", kFarthestCamera));
  read(entry["axes"]["x"], axes.x);
  read(entry["axes"]["y"], axes.y);
  read(entry["axes"]["z"], axes.z);
  entry["axes"].require(is_orthonormal(axes), "should be of length 1 and at right angles");
  return placement;
}

Json placement_json(const Placement& placement) {
  const auto& [position, axes] = placement.mounting;
  return {{"position", json_of(position)},
          {"axes", {{"x", json_of(axes.x)}, {"y", json_of(axes.y)}, {"z", json_of(axes.z)}}},
          {"error_px", placement.error_px},
          {"range", placement.range},
          {"height_error", placement.height_error},
          {"scale_error", placement.scale_error}};
}

}  // namespace

CameraSetup read_camera(const JsonEntry& entry, int format) {
  CameraSetup camera;
  camera.view = entry["view"].choice(kViewNames);
  camera.size = entry["size"].frame_size();
  camera.forward = entry["forward"].choice(kForwardNames);

  const JsonEntry flipped = entry["flipped"];
  flipped.require(flipped.json().is_boolean(), "should be true or false");
  camera.flipped = flipped.json().get<bool>();

  if (!entry["height"].json().is_null()) camera.height = entry["height"].amount();
  if (const JsonEntry hidden = entry["hidden"]; !hidden.text().empty()) {
    camera.hidden.reset(camera.size);
    hidden.require(unpack_runs(hidden.text(), 1, camera.hidden.values()),
                   "is not a mask of camera.size");
  }
  if (entry.has("name")) {
    camera.name = entry["name"].text();
    entry["name"].require(check_camera_name(camera.name).has_value(), "is no name for a camera");
  }
  if (entry.has("mount")) {
    const auto [x, y, heading] = entry["mount"].numbers<3>();
    camera.mount = {{x, y}, heading};
  }
  if (entry.has("sensor")) camera.sensor = read_sensor(entry["sensor"]);
  if (entry.has("overhead")) camera.overhead = read_overhead(entry["overhead"]);
  if (format < 2) return camera;

  if (entry.has("optics")) {
    camera.optics = read_optics(entry["optics"]);
    camera.optics_origin = entry["optics_origin"].choice(kOriginNames);
  }
  if (entry.has("placement")) {
    entry["placement"].require(camera.optics.has_value(), "needs camera.optics");
    camera.placement = read_placement(entry["placement"]);
  }
  return camera;
}

void write_camera(const CameraSetup& camera, Json& json) {
  json.update({{"view", name_of(camera.view)},
               {"size", {camera.size.width, camera.size.height}},
               {"forward", name_of(camera.forward)},
               {"flipped", camera.flipped},
               {"height", camera.height ? Json(*camera.height) : Json()},
               {"hidden", pack_runs(camera.hidden.values())}});
  for (const char* key :
       {"name", "mount", "sensor", "overhead", "optics", "optics_origin", "placement"}) {
    json.erase(key);
  }
  if (!camera.name.empty()) json["name"] = camera.name;
  if (const Mount& mount = camera.mount; mount != Mount{}) {
    json["mount"] = {mount.position.x, mount.position.y, mount.heading};
  }
  if (camera.sensor) json["sensor"] = sensor_json(*camera.sensor);
  if (camera.overhead != OverheadSetup{}) json["overhead"] = overhead_json(camera.overhead);
  if (!camera.optics) return;
  json["optics"] = optics_json(*camera.optics);
  json["optics_origin"] = name_of(camera.optics_origin);
  if (camera.placement) json["placement"] = placement_json(*camera.placement);
}

}  // namespace ocellus
