// The two JSON files of HSV ranges: ours for `cv2.inRange`, and PhotonVision's pipelines.

#include <fmt/format.h>

#include "exports/formats.hpp"

namespace ocellus::exports {
namespace {

// No colour has this hue, but sliders go up to it.
constexpr int kFullTurn = 180;

std::string range_text(const ColorBox& box) {
  return fmt::format("[[{}], [{}]]", fmt::join(box.low, ", "), fmt::join(box.high, ", "));
}

/// Whether it starts as a range does, with a list of numbers.
bool is_range(const Json& json) {
  return json.is_array() && !json.empty() && json[0].is_array() && !json[0].empty() &&
         json[0][0].is_number();
}

bool is_range_list(const Json& json) {
  return json.is_array() && !json.empty() && is_range(json[0]);
}

ColorBox read_range(const JsonEntry& range) {
  const std::vector<JsonEntry> ends = range.items();
  range.require(ends.size() == 2, "should be a lower and an upper [h, s, v]");
  const auto read_end = [](const JsonEntry& end) {
    const std::vector<JsonEntry> items = end.items();
    end.require(items.size() == 3, "should be [h, s, v]");
    return Levels{level_in(items[0]), level_in(items[1]), level_in(items[2])};
  };
  const ColorBox box{read_end(ends[0]), read_end(ends[1])};
  // An upper hue of 255 is a common way to say "any", but others are on another scale.
  range.require(box.low[0] <= kFullTurn && (box.high[0] <= kFullTurn || box.high[0] == 255),
                "has a hue above 180; OpenCV's hue is half of the angle in degrees");
  range.require(!box.wraps(),
                "has its lower hue above its upper; write a hue that crosses zero as two ranges");
  range.require(box.low[1] <= box.high[1] && box.low[2] <= box.high[2],
                "has a lower limit above its upper, so it matches nothing");
  return box;
}

/// PhotonVision saves a pair as an object, and its web page sends a list.
std::pair<std::uint8_t, std::uint8_t> read_couple(const JsonEntry& couple, int top) {
  const std::vector<JsonEntry> ends =
      couple.json().is_array() ? couple.items() : std::vector{couple["first"], couple["second"]};
  couple.require(ends.size() == 2, "should be two numbers");
  const std::pair levels{level_in(ends[0], top), level_in(ends[1], top)};
  couple.require(levels.first <= levels.second, "has its first limit above its second");
  return levels;
}

ColorBox read_pipeline(const JsonEntry& pipeline) {
  ColorBox box;
  std::tie(box.low[0], box.high[0]) = read_couple(pipeline["hsvhue"], kFullTurn);
  std::tie(box.low[1], box.high[1]) = read_couple(pipeline["hsvsaturation"], 255);
  std::tie(box.low[2], box.high[2]) = read_couple(pipeline["hsvvalue"], 255);
  if (!pipeline.has("hueinverted")) return box;
  const JsonEntry inverted = pipeline["hueinverted"];
  const std::string word = ascii_lower(name_in(inverted));
  inverted.require(word == "true" || word == "false", "should be true or false");
  if (word == "false") return box;
  // Inverted, it takes the hues up to the first limit and from the second, both included.
  std::swap(box.low[0], box.high[0]);
  if (!box.wraps()) std::tie(box.low[0], box.high[0]) = std::pair(0, kFullTurn);
  return box;
}

/// Pipelines lie at different depths in a camera's settings and in a file of their own.
void find_pipelines(const JsonEntry& entry, const std::string& key, Thresholds& found) {
  if (entry.has("hsvhue")) {
    std::string name = entry.has("pipelinenickname") ? name_in(entry["pipelinenickname"]) : key;
    found.classes.push_back(class_of_boxes(std::move(name), {read_pipeline(entry)}));
  } else if (entry.json().is_array()) {
    for (const JsonEntry& item : entry.items()) find_pipelines(item, key, found);
  } else if (entry.json().is_object()) {
    for (const auto& [name, value] : entry.json().items()) {
      if (value.is_structured()) find_pipelines(JsonEntry(value, name), name, found);
    }
  }
}

}  // namespace

std::string write_opencv(const Field& field, std::span<const ClassBoxes> classes) {
  std::vector<std::string> lines;
  for (const auto& [label, boxes] : classes) {
    std::vector<std::string> ranges;
    for (ColorBox box : boxes) {
      if (box.wraps()) {
        ranges.push_back(range_text({box.low, {kHsvSpace.top[0], box.high[1], box.high[2]}}));
        box.low[0] = 0;
      }
      ranges.push_back(range_text(box));
    }
    lines.push_back(
        fmt::format("  {}: [{}]", compact(field.name_of(label)), fmt::join(ranges, ", ")));
  }
  return fmt::format("{{\n{}\n}}\n", fmt::join(lines, ",\n"));
}

std::optional<Thresholds> read_opencv(const JsonEntry& root) {
  const auto holds_ranges = [](const Json& json) {
    return is_range_list(json) || (is_range(json) && json.size() == 2);
  };
  if (!root.json().is_object() || std::ranges::none_of(root.json(), holds_ranges)) {
    return std::nullopt;
  }
  Thresholds thresholds{ColorFormat::kOpenCv, kHsvSpace};
  for (const auto& [name, value] : root.json().items()) {
    const JsonEntry entry(value, name);
    std::vector<ColorBox> boxes;
    for (const JsonEntry& range : is_range(value) ? std::vector{entry} : entry.items()) {
      boxes.push_back(read_range(range));
    }
    thresholds.classes.push_back(class_of_boxes(name, std::move(boxes)));
  }
  return thresholds;
}

std::string write_photonvision(const Field& field, std::span<const ClassBoxes> classes) {
  Json pipelines = Json::array();
  for (const auto& [label, boxes] : classes) {
    const ColorBox& box = boxes.front();
    const auto couple = [&](int channel) {
      const auto [first, second] = std::minmax(box.low[channel], box.high[channel]);
      return Json{{"first", first}, {"second", second}};
    };
    const Json settings{{"pipelineIndex", pipelines.size()},
                        {"pipelineNickname", field.name_of(label)},
                        {"hsvHue", couple(0)},
                        {"hsvSaturation", couple(1)},
                        {"hsvValue", couple(2)},
                        {"hueInverted", box.wraps()}};
    pipelines.push_back(Json::array({"ColoredShapePipelineSettings", settings}));
  }
  return pipelines.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::optional<Thresholds> read_photonvision(const JsonEntry& root) {
  Thresholds thresholds{ColorFormat::kPhotonVision, kHsvSpace};
  find_pipelines(root, "", thresholds);
  if (thresholds.classes.empty()) return std::nullopt;
  return thresholds;
}

}  // namespace ocellus::exports
