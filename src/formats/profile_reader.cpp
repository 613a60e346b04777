#include <algorithm>

#include "camera_json.hpp"
#include "drive/model_json.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/formats/names.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "ocellus/robot/cameras.hpp"
#include "packing.hpp"
#include "sensor_json.hpp"
#include "serial_json.hpp"

namespace ocellus {
namespace {

constexpr Names<ColorModelKind, 2> kModelNames{
    {{name_of(ColorModelKind::kGaussian), ColorModelKind::kGaussian},
     {name_of(ColorModelKind::kHistogram), ColorModelKind::kHistogram}}};

std::vector<Rgb> read_samples(const JsonEntry& entry) {
  auto colors = unpack_colors(entry.text());
  entry.require(colors.has_value(), "should be six hexadecimal digits a colour");
  return *std::move(colors);
}

Field read_field(const JsonEntry& root) {
  // `classes` fixes the labels' order, which a tool that sorts keys would take from `field.colors`.
  const JsonEntry classes = root["classes"];
  const JsonEntry colors = root["field"]["colors"];
  const std::string_view mismatch = "should list unknown and then the keys of field.colors";
  classes.require(classes.json().is_array() && classes.json().size() == colors.object().size() + 1,
                  mismatch);
  Json description = root["field"].json();
  description["colors"].clear();
  for (std::size_t i = 1; i < classes.json().size(); ++i) {
    const std::string name(JsonEntry(classes.json()[i], "classes").text());
    classes.require(colors.json().contains(name), mismatch);
    description["colors"][name] = colors.json()[name];
  }
  auto field = parse_field(compact(description), "field");
  if (!field) {
    // The description was passed as one line, whose number would mislead.
    constexpr std::string_view kLine = "field, line 1";
    std::string& message = field.error().message;
    throw JsonMistake(message.starts_with(kLine) ? message.replace(0, kLine.size(), "field")
                                                 : message);
  }
  classes.require(classes.json() == Json(class_names(*field)), mismatch);
  return *std::move(field);
}

LearnedColor read_color(const JsonEntry& entry, Label label) {
  const JsonEntry typical = entry["typical"];
  const auto color =
      typical.text().starts_with('#') ? unpack_colors(typical.text().substr(1)) : std::nullopt;
  typical.require(color && color->size() == 1, "should be like #ff8000");
  return {label, entry["model"].choice(kModelNames), color->front(), read_samples(entry["samples"]),
          entry["weight"].amount()};
}

std::vector<Signature> read_signatures(const JsonEntry& entry) {
  const std::vector<JsonEntry> items = entry.items();
  entry.require(items.size() <= kMostSignatures,
                fmt::format("should hold at most {} signatures", kMostSignatures));
  std::vector<Signature> signatures;
  for (const JsonEntry& item : items) {
    item.require(unpack_counts(item.text(), signatures.emplace_back().counts),
                 "does not give a count for every bin");
  }
  return signatures;
}

Palette read_palette(const JsonEntry& entry, const Field& field) {
  Palette palette;
  const JsonEntry colors = entry["colors"];
  const std::vector<std::string> names = class_names(field);
  for (std::size_t label = 1; label < names.size(); ++label) {
    if (!colors.object().contains(names[label])) continue;
    palette.colors.push_back(read_color(colors[names[label]], static_cast<Label>(label)));
  }
  colors.require(palette.colors.size() == colors.object().size(),
                 "names a class that the field does not have");
  palette.background = read_samples(entry["background"]);
  const JsonEntry table = entry["table"];
  table.require(
      unpack_runs(table.text(), static_cast<int>(field.colors.size()), palette.table.cells()),
      "does not give one of the classes for every colour");
  if (entry.has("signatures")) palette.signatures = read_signatures(entry["signatures"]);
  palette.learned_in_play = entry.has("learned") && entry["learned"].text() == "play";
  return palette;
}

std::vector<Palette> read_other_palettes(const JsonEntry& entry, const Field& field) {
  const std::vector<JsonEntry> items = entry.items();
  entry.require(items.size() < Profile::kMostPalettes,
                fmt::format("should hold at most {} palettes", Profile::kMostPalettes - 1));
  std::vector<Palette> palettes;
  for (const JsonEntry& item : items) {
    // A program that knows only `default` carries these over even to a field of other classes.
    if (item["classes"].json() != Json(class_names(field))) continue;
    palettes.push_back(read_palette(item, field));
  }
  return palettes;
}

Profile read_one_camera(const JsonEntry& entry, int format) {
  Profile profile{.camera = read_camera(entry["camera"], format)};
  if (format >= 2 && !entry.has("field") && !entry.has("classes")) return profile;
  profile.field = read_field(entry);
  const JsonEntry palettes = entry["palettes"];
  profile.palette = read_palette(palettes["default"], profile.field);
  if (palettes.has("others")) {
    profile.other_palettes = read_other_palettes(palettes["others"], profile.field);
  }
  return profile;
}

void read_other_cameras(const JsonEntry& entry, int format, Profile& profile) {
  const std::vector<JsonEntry> items = entry.items();
  entry.require(items.size() < kMostCameras,
                fmt::format("should hold at most {} cameras", kMostCameras - 1));
  for (const JsonEntry& item : items) {
    Profile other = read_one_camera(item, format);
    item.require(!camera_index(profile, name_of(other.camera)), "needs a camera.name of its own");
    profile.other_cameras.push_back(std::move(other));
  }
}

std::ptrdiff_t line_of(const Json::parse_error& error, std::string_view json) {
  return 1 + std::ranges::count(json.substr(0, error.byte - 1), '\n');
}

}  // namespace

Result<Profile> parse_profile(std::string_view json, std::string_view file_name) {
  try {
    const Json root = parse_bounded(json);
    if (!root.contains("format") || !is_count(root["format"])) {
      return fail("bad_profile", "{} is not a profile: it has no format number", file_name);
    }
    if (root["format"] > kProfileFormat) {
      return fail("newer_profile",
                  "{} has format {}, and this Ocellus reads up to format {}: it needs a newer one",
                  file_name, compact(root["format"]), kProfileFormat);
    }
    const JsonEntry top(root, "");
    const int format = root["format"].get<int>();
    const bool only_drives = format >= 4 && top.has("drive") && !top.has("camera") &&
                             !top.has("field") && !top.has("other_cameras");
    Profile profile = only_drives ? Profile{} : read_one_camera(top, format);
    if (top.has("drive")) profile.drive = read_drive(top["drive"]);
    if (top.has("serial")) profile.serial = read_serial(top["serial"]);
    if (top.has("other_cameras")) read_other_cameras(top["other_cameras"], format, profile);
    return profile;
  } catch (const JsonMistake& mistake) {
    return fail("bad_profile", "{} is a damaged profile: {}", file_name, mistake.what());
  } catch (const Json::parse_error& error) {
    if (error.byte > json.size()) {
      return fail("bad_profile", "{} is not a whole profile: it ends too soon", file_name);
    }
    return fail("bad_profile", "{} is not a profile, or is damaged: line {} is not JSON in UTF-8",
                file_name, line_of(error, json));
  } catch (const Json::out_of_range&) {
    return fail("bad_profile", "{} is a damaged profile: a number is too large", file_name);
  }
}

Result<SensorSettings> parse_sensor(std::string_view json, std::string_view file_name) {
  const auto refuse = [&](std::string_view cause) {
    return fail("bad_sensor", "{} does not hold a sensor's settings: {}", file_name, cause);
  };
  try {
    const Json root = parse_bounded(json);
    return read_sensor(JsonEntry(root, ""));
  } catch (const JsonMistake& mistake) {
    return refuse(mistake.what());
  } catch (const Json::parse_error& error) {
    return refuse(fmt::format("line {} is not JSON in UTF-8", line_of(error, json)));
  } catch (const Json::out_of_range&) {
    return refuse("a number is too large");
  }
}

}  // namespace ocellus
