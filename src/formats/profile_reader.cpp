#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "json.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/formats/names.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "packing.hpp"

namespace ocellus {
namespace {

constexpr int kMaxDepth = 32;
constexpr int kMaxEntries = 100'000;

constexpr Names<ColorModelKind, 2> kModelNames{
    {{name_of(ColorModelKind::kGaussian), ColorModelKind::kGaussian},
     {name_of(ColorModelKind::kHistogram), ColorModelKind::kHistogram}}};

/// Unwinds to `parse_profile`, and goes no farther.
struct Mistake : std::runtime_error {
  using runtime_error::runtime_error;
};

/// A value that knows its place in the file, to name it when it is not what it should be.
class Entry {
 public:
  Entry(const Json& json, std::string path) : json_(json), path_(std::move(path)) {}

  void require(bool holds, std::string_view otherwise) const {
    if (!holds) throw Mistake(fmt::format("{} {}", path_, otherwise));
  }

  [[nodiscard]] const Json& json() const { return json_; }

  [[nodiscard]] const Json& object() const {
    require(json_.is_object(), "should be an object");
    return json_;
  }

  [[nodiscard]] Entry operator[](const std::string& key) const {
    std::string path = path_.empty() ? key : path_ + "." + key;
    if (!object().contains(key)) throw Mistake(path + " is missing");
    return {json_[key], std::move(path)};
  }

  [[nodiscard]] std::string_view text() const {
    require(json_.is_string(), "should be text");
    return json_.get_ref<const std::string&>();
  }

  [[nodiscard]] double amount() const {
    require(json_.is_number() && json_ >= 0, "should be a number, and not below 0");
    return json_.get<double>();
  }

  template <class T, std::size_t N>
  [[nodiscard]] T choice(const Names<T, N>& names) const {
    std::string known;
    for (const auto& [name, value] : names) {
      if (name == text()) return value;
      known += fmt::format("{}{}", known.empty() ? "" : ", ", name);
    }
    throw Mistake(fmt::format("{} should be one of {}", path_, known));
  }

  [[nodiscard]] std::vector<Rgb> colors() const {
    auto colors = unpack_colors(text());
    require(colors.has_value(), "should be six hexadecimal digits a colour");
    return *std::move(colors);
  }

 private:
  const Json& json_;
  std::string path_;
};

/// Refuses nesting that would overflow the stack, and a number of entries that would take minutes.
Json parse_bounded(std::string_view text) {
  int entries = 0;
  return Json::parse(text, [&](int depth, Json::parse_event_t, Json&) {
    if (depth > kMaxDepth) throw Mistake("it is nested too deeply");
    if (++entries > kMaxEntries) throw Mistake("it has too many keys and values");
    return true;
  });
}

/// Some tools write 1 as 1.0.
bool is_count(const Json& json) {
  return json.is_number() && json >= 1 && std::fmod(json.get<double>(), 1) == 0;
}

Field read_field(const Entry& root) {
  // `classes` fixes the labels' order, which a tool that sorts keys would take from `field.colors`.
  const Entry classes = root["classes"];
  const Entry colors = root["field"]["colors"];
  const std::string_view mismatch = "should list unknown and then the keys of field.colors";
  classes.require(classes.json().is_array() && classes.json().size() == colors.object().size() + 1,
                  mismatch);
  Json description = root["field"].json();
  description["colors"].clear();
  for (std::size_t i = 1; i < classes.json().size(); ++i) {
    const std::string name(Entry(classes.json()[i], "classes").text());
    classes.require(colors.json().contains(name), mismatch);
    description["colors"][name] = colors.json()[name];
  }
  auto field = parse_field(compact(description), "field");
  if (!field) {
    // The description was passed as one line, whose number would mislead.
    constexpr std::string_view kLine = "field, line 1";
    std::string& message = field.error().message;
    throw Mistake(message.starts_with(kLine) ? message.replace(0, kLine.size(), "field") : message);
  }
  classes.require(classes.json() == Json(class_names(*field)), mismatch);
  return *std::move(field);
}

Size read_size(const Entry& entry) {
  const Json& json = entry.json();
  const auto is_side = [](const Json& side) { return is_count(side) && side <= kMaxImageSide; };
  entry.require(json.is_array() && json.size() == 2 && std::ranges::all_of(json, is_side) &&
                    json[0].get<std::int64_t>() * json[1].get<int>() <= kMaxImagePixels,
                "should be a frame's width and height");
  return {json[0].get<int>(), json[1].get<int>()};
}

CameraSetup read_camera(const Entry& entry) {
  CameraSetup camera;
  camera.view = entry["view"].choice(kViewNames);
  camera.size = read_size(entry["size"]);
  camera.forward = entry["forward"].choice(kForwardNames);

  const Entry flipped = entry["flipped"];
  flipped.require(flipped.json().is_boolean(), "should be true or false");
  camera.flipped = flipped.json().get<bool>();

  if (!entry["height"].json().is_null()) camera.height = entry["height"].amount();
  if (const Entry hidden = entry["hidden"]; !hidden.text().empty()) {
    camera.hidden.reset(camera.size);
    hidden.require(unpack_runs(hidden.text(), 1, camera.hidden.values()),
                   "is not a mask of camera.size");
  }
  return camera;
}

LearnedColor read_color(const Entry& entry, Label label) {
  const Entry typical = entry["typical"];
  const auto color =
      typical.text().starts_with('#') ? unpack_colors(typical.text().substr(1)) : std::nullopt;
  typical.require(color && color->size() == 1, "should be like #ff8000");
  return {label, entry["model"].choice(kModelNames), color->front(), entry["samples"].colors(),
          entry["weight"].amount()};
}

Palette read_palette(const Entry& entry, const Field& field) {
  Palette palette;
  const Entry colors = entry["colors"];
  const std::vector<std::string> names = class_names(field);
  for (std::size_t label = 1; label < names.size(); ++label) {
    if (!colors.object().contains(names[label])) continue;
    palette.colors.push_back(read_color(colors[names[label]], static_cast<Label>(label)));
  }
  colors.require(palette.colors.size() == colors.object().size(),
                 "names a class that the field does not have");
  palette.background = entry["background"].colors();
  const Entry table = entry["table"];
  table.require(
      unpack_runs(table.text(), static_cast<int>(field.colors.size()), palette.table.cells()),
      "does not give one of the classes for every colour");
  return palette;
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
    const Entry top(root, "");
    Profile profile{.field = read_field(top), .camera = read_camera(top["camera"])};
    profile.palette = read_palette(top["palettes"]["default"], profile.field);
    return profile;
  } catch (const Mistake& mistake) {
    return fail("bad_profile", "{} is a damaged profile: {}", file_name, mistake.what());
  } catch (const Json::parse_error& error) {
    if (error.byte > json.size()) {
      return fail("bad_profile", "{} is not a whole profile: it ends too soon", file_name);
    }
    return fail("bad_profile", "{} is not a profile, or is damaged: line {} is not JSON in UTF-8",
                file_name, 1 + std::ranges::count(json.substr(0, error.byte - 1), '\n'));
  } catch (const Json::out_of_range&) {
    return fail("bad_profile", "{} is a damaged profile: a number is too large", file_name);
  }
}

}  // namespace ocellus
