#include <algorithm>
#include <array>

#include "ocellus/field/field.hpp"
#include "spelling.hpp"

namespace ocellus {
namespace {

// Paint and carpet as a camera sees them, which is duller than a screen's colours.
constexpr auto kWords = std::to_array<ColorWord>({
    {"red", 0, 0.85, 0.80},         {"maroon", 350, 0.80, 0.40}, {"orange", 22, 0.90, 0.95},
    {"brown", 25, 0.65, 0.42},      {"tan", 33, 0.45, 0.72},     {"beige", 40, 0.25, 0.82},
    {"cream", 48, 0.15, 0.92},      {"gold", 46, 0.85, 0.82},    {"yellow", 55, 0.85, 0.90},
    {"olive", 68, 0.75, 0.45},      {"lime", 88, 0.80, 0.85},    {"green", 128, 0.70, 0.52},
    {"turquoise", 170, 0.70, 0.80}, {"teal", 178, 0.80, 0.50},   {"cyan", 186, 0.75, 0.88},
    {"blue", 220, 0.85, 0.70},      {"navy", 228, 0.85, 0.35},   {"indigo", 255, 0.80, 0.50},
    {"violet", 270, 0.60, 0.78},    {"purple", 282, 0.75, 0.55}, {"magenta", 308, 0.85, 0.85},
    {"pink", 332, 0.55, 0.95},      {"white", 0, 0, 0.95},       {"silver", 0, 0, 0.75},
    {"grey", 0, 0, 0.50},           {"gray", 0, 0, 0.50},        {"black", 0, 0, 0.12},
});

/// Removes `prefix`, and a space, hyphen or underscore after it.
bool strip(std::string_view& word, std::string_view prefix) {
  if (!word.starts_with(prefix)) return false;
  word.remove_prefix(std::min(word.size(), word.find_first_not_of(" -_", prefix.size())));
  return true;
}

}  // namespace

std::span<const ColorWord> color_words() { return kWords; }

std::optional<ColorWord> find_color_word(std::string_view word) {
  const std::string lower = lower_case(word);
  std::string_view plain = lower;
  const bool dark = strip(plain, "dark");
  const bool light = !dark && (strip(plain, "light") || strip(plain, "pale"));
  const auto* const found = std::ranges::find(kWords, plain, &ColorWord::name);
  if (found == kWords.end()) return std::nullopt;

  ColorWord meaning = *found;
  if (dark) meaning.value *= 0.55;
  if (light) {
    meaning.saturation *= 0.55;
    meaning.value = (1 + meaning.value) / 2;
  }
  return meaning;
}

}  // namespace ocellus
