#include "cameras/tree.hpp"
#include "exports/formats.hpp"

namespace ocellus {
namespace exports {
namespace {

// Each is tried on every colour.
constexpr std::size_t kMostClasses = 64;
constexpr std::size_t kMostBoxes = 64;

/// Null for text that is not JSON, nor the looser YAML that people type for it.
Json tree_or_null(std::string_view text) {
  try {
    return cameras::yaml_tree(text);
  } catch (const JsonMistake&) {
    return nullptr;
  }
}

std::optional<Thresholds> read_any(std::string_view text) {
  if (auto thresholds = read_ssl_vision(text)) return thresholds;
  if (auto thresholds = read_cmvision(text)) return thresholds;
  const Json tree = tree_or_null(text);
  if (auto thresholds = read_photonvision({tree, ""})) return thresholds;
  if (auto thresholds = read_opencv({tree, ""})) return thresholds;
  return read_openmv(text);
}

}  // namespace

std::string name_in(const JsonEntry& entry) {
  return entry.json().is_number() ? fmt::format("{}", entry.number()) : std::string(entry.text());
}

std::uint8_t level_in(const JsonEntry& entry, int top) {
  const Json& json = entry.json();
  entry.require((json == 0 || is_count(json)) && json <= top,
                fmt::format("should be a whole number from 0 to {}", top));
  return static_cast<std::uint8_t>(entry.number());
}

Thresholds::Class class_of_boxes(std::string name, std::vector<ColorBox> boxes) {
  if (boxes.size() > kMostBoxes) {
    throw JsonMistake(fmt::format("{} has more than {} ranges", compact(name), kMostBoxes));
  }
  return {std::move(name),
          [held = std::move(boxes)](Levels levels) { return any_holds(held, levels); }};
}

}  // namespace exports

Result<Thresholds> parse_color_file(std::string_view text, std::string_view file_name) {
  try {
    if (text.size() > kMaxColorFileBytes) throw JsonMistake("it is too large for a colour file");
    std::optional<Thresholds> thresholds = exports::read_any(text);
    if (!thresholds) {
      return fail("unknown_format",
                  "{} is not a colour file of OpenMV, OpenCV, PhotonVision, ssl-vision or CMVision",
                  file_name);
    }
    if (thresholds->classes.empty()) throw JsonMistake("no colour has been marked in it");
    if (thresholds->classes.size() > exports::kMostClasses) {
      throw JsonMistake(fmt::format("it has more than {} classes", exports::kMostClasses));
    }
    return *std::move(thresholds);
  } catch (const JsonMistake& mistake) {
    return fail("bad_color_file", "cannot import {}: {}", file_name, mistake.what());
  }
}

}  // namespace ocellus
