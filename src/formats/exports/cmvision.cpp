#include <sstream>

#include "cameras/tree.hpp"
#include "exports/formats.hpp"

namespace ocellus::exports {
namespace {

/// The numbers and words of a line, whose punctuation carries no meaning.
Json fields_of(std::string line) {
  std::ranges::replace_if(
      line, [](char c) { return std::string_view("(),:").find(c) != std::string_view::npos; }, ' ');
  return cameras::words_in(line);
}

/// From `(red, green, blue) merge count name`. Early files have no count.
std::string read_name(const JsonEntry& line) {
  const Json& fields = line.json();
  const std::size_t place = fields.size() > 4 && fields[4].is_string() ? 4 : 5;
  line.require(place < fields.size() && fields[3].is_number(),
               "should be like (255,128,0) 0.5 1 Orange");
  return name_in({fields[place], line.path()});
}

ColorBox read_box(const JsonEntry& line) {
  constexpr std::size_t kLimits = 6;
  const Json& fields = line.json();
  const auto end = std::ranges::find_if(fields, &Json::is_string);
  line.require(end - fields.begin() == kLimits, "should be like (25:164,80:120,150:240)");
  ColorBox box;
  for (std::size_t channel = 0; channel < 3; ++channel) {
    box.low[channel] = level_in({fields[2 * channel], line.path() + ": each limit"});
    box.high[channel] = level_in({fields[2 * channel + 1], line.path() + ": each limit"});
    line.require(box.low[channel] <= box.high[channel],
                 "has a lower limit above its upper, so it matches nothing");
  }
  return box;
}

}  // namespace

std::string write_cmvision(const Field& field, const Palette& palette,
                           std::span<const ClassBoxes> classes) {
  std::string colors = "[Colors]\n";
  // Its parser needs a line of some other kind to end a section.
  std::string limits = "\n[Thresholds]\n";
  for (const auto& [label, boxes] : classes) {
    const Rgb shown = palette.find(label)->typical;
    const auto& [low, high] = boxes.front();
    colors += fmt::format("({:3},{:3},{:3}) 0.000000 10 {}\n", shown.r, shown.g, shown.b,
                          one_word(field.name_of(label)));
    limits += fmt::format("({:3}:{:3},{:3}:{:3},{:3}:{:3})\n", low[0], high[0], low[1], high[1],
                          low[2], high[2]);
  }
  return colors + limits;
}

std::optional<Thresholds> read_cmvision(std::string_view text) {
  enum class Section { kNone, kColors, kThresholds };
  Section section = Section::kNone;
  std::vector<std::string> names;
  std::vector<ColorBox> boxes;
  std::istringstream lines{std::string(text)};
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    line.resize(std::min({line.size(), line.find('#'), line.find("//")}));
    const std::string lower = ascii_lower(line);
    if (lower.find("[colors]") != std::string::npos) {
      section = Section::kColors;
    } else if (lower.find("[thresholds]") != std::string::npos) {
      section = Section::kThresholds;
    } else if (section != Section::kNone && line.find('(') != std::string::npos) {
      const Json fields = fields_of(line);
      const JsonEntry entry(fields, fmt::format("line {}", number));
      if (section == Section::kColors) names.push_back(read_name(entry));
      if (section == Section::kThresholds) boxes.push_back(read_box(entry));
    }
  }
  if (names.empty() && boxes.empty()) return std::nullopt;
  if (names.size() != boxes.size()) {
    throw JsonMistake(fmt::format("it has {} under [Colors] but {} under [Thresholds]",
                                  counted(names.size(), "line"), boxes.size()));
  }
  Thresholds thresholds{ColorFormat::kCmVision, kYuvSpace};
  for (std::size_t i = 0; i < names.size(); ++i) {
    thresholds.classes.push_back(class_of_boxes(std::move(names[i]), {boxes[i]}));
  }
  return thresholds;
}

}  // namespace ocellus::exports
