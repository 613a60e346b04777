#include <set>
#include <sstream>

#include "exports/formats.hpp"

namespace ocellus::exports {
namespace {

Label label_of_whole(const Field& field, std::string_view name) {
  if (const auto exact = field.label_of(name)) return *exact;
  const auto key = [](std::string_view text) {
    std::string letters = ascii_lower(one_word(text));
    std::erase(letters, '_');
    return letters;
  };
  const auto is_named = [&, wanted = key(name)](std::string_view other) {
    return key(other) == wanted;
  };
  std::vector<Label> by_word;
  for (Label label = 1; const FieldColor& color : field.colors) {
    if (is_named(color.name)) return label;
    if (is_named(color.word)) by_word.push_back(label);
    ++label;
  }
  for (const Movable& movable : field.movables) {
    if (is_named(movable.name)) return movable.color;
  }
  for (const Landmark& landmark : field.landmarks) {
    if (is_named(landmark.name)) return landmark.color;
  }
  if (is_named("floor") || is_named("field")) return field.floor.color;
  if (field.lines && (is_named("lines") || is_named("line"))) return field.lines->color;
  if (field.walls && (is_named("walls") || is_named("wall"))) return field.walls->color;
  return by_word.size() == 1 ? by_word.front() : kUnknown;
}

}  // namespace

std::string one_word(std::string_view name) {
  constexpr std::size_t kLongest = 48;
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
  };
  std::string word(name.substr(0, kLongest));
  std::ranges::replace_if(word, std::not_fn(is_plain), '_');
  return word;
}

Label label_named(const Field& field, std::string_view name) {
  if (const Label whole = label_of_whole(field, name); whole != kUnknown) return whole;
  std::set<Label> meant;
  std::istringstream words(one_word(name));
  for (std::string word; std::getline(words, word, '_');) meant.insert(label_of_whole(field, word));
  meant.erase(kUnknown);
  return meant.size() == 1 ? *meant.begin() : kUnknown;
}

}  // namespace ocellus::exports
