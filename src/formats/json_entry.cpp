#include "json_entry.hpp"

#include <algorithm>
#include <cmath>

#include "ocellus/core/image.hpp"

namespace ocellus {
namespace {

constexpr int kMaxDepth = 32;
constexpr int kMaxEntries = 100'000;

}  // namespace

void JsonEntry::refuse(std::string_view because) const {
  throw JsonMistake(fmt::format("{} {}", path_, because));
}

const Json& JsonEntry::object() const {
  require(json().is_object(), "should be an object");
  return json();
}

bool JsonEntry::has(const std::string& key) const {
  return json().contains(key) && !json()[key].is_null();
}

JsonEntry JsonEntry::operator[](const std::string& key) const {
  std::string path = path_.empty() ? key : path_ + "." + key;
  if (!object().contains(key)) throw JsonMistake(path + " is missing");
  return {json()[key], std::move(path)};
}

std::vector<JsonEntry> JsonEntry::items() const {
  require(json().is_array(), "should be a list");
  std::vector<JsonEntry> items;
  for (const Json& item : json()) {
    items.emplace_back(item, fmt::format("{}[{}]", path_, items.size()));
  }
  return items;
}

std::string_view JsonEntry::text() const {
  require(json().is_string(), "should be text");
  return json().get_ref<const std::string&>();
}

double JsonEntry::number() const {
  require(json().is_number(), "should be a number");
  return json().get<double>();
}

double JsonEntry::amount() const {
  require(json().is_number() && json() >= 0, "should be a number, and not below 0");
  return json().get<double>();
}

int JsonEntry::whole_number(int least, int most) const {
  const double value = number();
  require(value >= least && value <= most && value == std::floor(value),
          fmt::format("should be a whole number from {} to {}", least, most));
  return static_cast<int>(value);
}

std::vector<double> JsonEntry::numbers() const {
  require(json().is_array() && std::ranges::all_of(json(), &Json::is_number),
          "should be a list of numbers");
  return json().get<std::vector<double>>();
}

Size JsonEntry::frame_size() const {
  const Json& sides = json();
  const auto is_side = [](const Json& side) { return is_count(side) && side <= kMaxImageSide; };
  require(sides.is_array() && sides.size() == 2 && std::ranges::all_of(sides, is_side) &&
              sides[0].get<std::int64_t>() * sides[1].get<int>() <= kMaxImagePixels,
          "should be a frame's width and height");
  return {sides[0].get<int>(), sides[1].get<int>()};
}

void Budget::spend(int depth) {
  if (depth > kMaxDepth) throw JsonMistake("it is nested too deeply");
  if (++entries_ > kMaxEntries) throw JsonMistake("it has too many keys and values");
}

Json parse_bounded(std::string_view text) {
  Budget budget;
  return Json::parse(text, [&](int depth, Json::parse_event_t, Json&) {
    budget.spend(depth);
    return true;
  });
}

bool is_count(const Json& json) {
  return json.is_number() && json >= 1 && std::fmod(json.get<double>(), 1) == 0;
}

}  // namespace ocellus
