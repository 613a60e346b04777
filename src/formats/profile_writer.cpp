#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "camera_json.hpp"
#include "drive/model_json.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/formats/names.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "packing.hpp"
#include "sensor_json.hpp"
#include "serial_json.hpp"

namespace ocellus {
namespace {

/// The field's own description in JSON's syntax, so that one schema and one parser serve both.
Json from_yaml(const YAML::Node& node) {
  if (node.IsScalar()) {
    const Json number = Json::parse(node.Scalar(), nullptr, false);
    // A name such as 1e3 must come back as it was spelled.
    return number.is_number() && compact(number) == node.Scalar() ? number : Json(node.Scalar());
  }
  Json json = node.IsMap() ? Json::object() : Json::array();
  for (const auto& item : node) {
    if (node.IsMap()) {
      json[item.first.Scalar()] = from_yaml(item.second);
    } else {
      json.push_back(from_yaml(item));
    }
  }
  return json;
}

Json palette_json(const Palette& palette, const Field& field) {
  Json colors = Json::object();
  for (const LearnedColor& color : palette.colors) {
    colors[field.name_of(color.label)] = {{"model", name_of(color.model)},
                                          {"typical", web_color(color.typical)},
                                          {"weight", color.weight},
                                          {"samples", pack_colors(color.samples)}};
  }
  Json json{{"colors", colors},
            {"background", pack_colors(palette.background)},
            {"table", pack_runs(palette.table.cells())}};
  for (const Signature& signature : palette.signatures) {
    json["signatures"].push_back(pack_counts(signature.counts));
  }
  if (palette.learned_in_play) json["learned"] = "play";
  return json;
}

void write_palettes(const Profile& profile, Json& palettes) {
  Json& first = palettes["default"];
  for (const char* optional : {"signatures", "learned"}) {
    if (first.is_object()) first.erase(optional);
  }
  first.update(palette_json(profile.palette, profile.field));

  // A list keeps its order under a tool that sorts keys, and is replaced whole.
  Json others = Json::array();
  for (const Palette& palette : profile.other_palettes) {
    others.push_back({{"classes", class_names(profile.field)}});
    others.back().update(palette_json(palette, profile.field));
  }
  palettes["others"] = std::move(others);
  if (profile.other_palettes.empty()) palettes.erase("others");
}

/// A key or an item a line, except that what is short, or a list of plain values, stays on one.
void lay_out(const Json& json, int depth, std::string& text) {
  const std::string line = compact(json);
  const bool nested = json.is_object() || std::ranges::any_of(json, &Json::is_structured);
  if (!nested || line.size() <= 90) {
    text += line;
    return;
  }
  text += line.front();
  std::string_view separator;
  for (const auto& [key, value] : json.items()) {
    text += fmt::format("{}\n{:{}}", std::exchange(separator, ","), "", 2 * depth + 2);
    if (json.is_object()) text += compact(key) + ": ";
    lay_out(value, depth + 1, text);
  }
  text += fmt::format("\n{:{}}{}", "", 2 * depth, line.back());
}

std::string laid_out(const Json& json) {
  std::string text;
  lay_out(json, 0, text);
  return text + '\n';
}

/// The oldest that no program would misread. One that knows no driving would lose it in a copy.
int format_for(const Profile& profile, const Json& earlier) {
  if (profile.drive || earlier.contains("drive")) return 4;
  if (!profile.other_cameras.empty() || profile.camera.mount != Mount{}) return 3;
  return profile.has_colors() && !profile.camera.optics ? 1 : 2;
}

void write_one_camera(const Profile& profile, Json& json) {
  if (profile.has_colors()) {
    json["field"] = from_yaml(YAML::Load(to_yaml(profile.field)));
    json["classes"] = class_names(profile.field);
  }
  write_camera(profile.camera, json["camera"]);
  if (profile.has_colors()) {
    write_palettes(profile, json["palettes"]);
  } else {
    for (const char* key : {"field", "classes", "palettes"}) json.erase(key);
  }
}

void write_other_cameras(const Profile& profile, Json& json) {
  const Json earlier = json.value("other_cameras", Json::array());
  json.erase("other_cameras");
  for (const Profile& other : profile.other_cameras) {
    Json entry = Json::object();
    for (const Json& before : earlier) {
      if (before["camera"].value("name", Json()) == other.camera.name) entry = before;
    }
    write_one_camera(other, entry);
    json["other_cameras"].push_back(std::move(entry));
  }
}

}  // namespace

std::string to_json(const Profile& profile, std::string_view earlier) {
  Json json = earlier.empty() ? Json::object() : Json::parse(earlier);
  json["format"] = format_for(profile, json);
  write_one_camera(profile, json);
  if (profile.drive && !profile.has_camera()) json.erase("camera");
  if (profile.drive) write_drive(*profile.drive, json["drive"]);
  json.erase("serial");
  if (profile.serial) json["serial"] = serial_json(*profile.serial);
  write_other_cameras(profile, json);
  return laid_out(json);
}

std::string to_json(const SensorSettings& sensor) { return laid_out(sensor_json(sensor)); }

}  // namespace ocellus
