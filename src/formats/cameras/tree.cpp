#include "cameras/tree.hpp"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <pugixml.hpp>

#include "ocellus/formats/text.hpp"

namespace ocellus::cameras {
namespace {

constexpr std::size_t kMaxKeys = 2000;
/// No name that matters is longer, and this keeps YAML's aliases from multiplying a long one.
constexpr std::size_t kMaxWordBytes = 64;

Json scalar(std::string_view word) {
  if (word.size() > kMaxWordBytes) return word.substr(0, kMaxWordBytes);
  const char* const end = word.data() + word.size();
  double number = 0;
  const auto parsed = std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, number);
  return parsed.ec == std::errc{} && parsed.ptr == end && std::isfinite(number) ? Json(number)
                                                                                : Json(word);
}

void add_key(Json& object, std::string_view written, Json value) {
  const std::string key = ascii_lower(std::string(written.substr(0, kMaxWordBytes)));
  if (object.size() == kMaxKeys) throw JsonMistake("it has too many keys");
  if (object.contains(key) && object[key] != value) {
    throw JsonMistake(fmt::format("the key {} has two values", compact(key)));
  }
  object[key] = std::move(value);
}

Json tree_of(const YAML::Node& node, int depth, Budget& budget) {
  budget.spend(depth);
  if (node.IsScalar()) return scalar(node.Scalar());
  Json json = node.IsSequence() ? Json::array() : Json();
  for (const auto& item : node) {
    if (node.IsMap()) {
      add_key(json, item.first.Scalar(), tree_of(item.second, depth + 1, budget));
    } else {
      json.push_back(tree_of(item, depth + 1, budget));
    }
  }
  return json;
}

/// OpenCV writes a list as words, or as elements named `_`.
Json tree_of(const pugi::xml_node& element, int depth, Budget& budget) {
  budget.spend(depth);
  Json keys;
  Json items = Json::array();
  for (const pugi::xml_node& child : element.children()) {
    if (child.type() != pugi::node_element) {
      for (Json& word : words_in(child.value())) items.push_back(std::move(word));
    } else if (std::string_view(child.name()) == "_") {
      items.push_back(tree_of(child, depth + 1, budget));
    } else {
      add_key(keys, child.name(), tree_of(child, depth + 1, budget));
    }
  }
  if (!keys.is_null()) return keys;
  return items.size() == 1 ? items[0] : items;
}

}  // namespace

Json yaml_tree(std::string_view text) {
  try {
    Budget budget;
    return tree_of(YAML::Load(std::string(text)), 0, budget);
  } catch (const YAML::DeepRecursion&) {
    throw JsonMistake("it is nested too deeply");
  } catch (const YAML::Exception& error) {
    throw JsonMistake(
        fmt::format("line {} is not valid YAML or JSON ({})", error.mark.line + 1, error.msg));
  }
}

Json xml_tree(std::string_view text) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size());
      !parsed) {
    throw JsonMistake(fmt::format("line {} is not valid XML ({})",
                                  1 + std::ranges::count(text.substr(0, parsed.offset), '\n'),
                                  parsed.description()));
  }
  Budget budget;
  return tree_of(document.document_element(), 0, budget);
}

Json words_in(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r\n";
  Json words = Json::array();
  std::size_t begin = text.find_first_not_of(kSpaces);
  while (begin != std::string_view::npos) {
    const std::size_t end = text.find_first_of(kSpaces, begin);
    words.push_back(scalar(text.substr(begin, end - begin)));
    begin = text.find_first_not_of(kSpaces, end);
  }
  return words;
}

}  // namespace ocellus::cameras
