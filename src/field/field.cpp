#include "ocellus/field/field.hpp"

#include <algorithm>

namespace ocellus {

std::string_view Field::name_of(Label label) const {
  if (label == kUnknown || label > colors.size()) return "unknown";
  return colors[label - 1].name;
}

std::optional<Label> Field::label_of(std::string_view name) const {
  const auto found = std::ranges::find(colors, name, &FieldColor::name);
  if (found == colors.end()) return std::nullopt;
  return static_cast<Label>(found - colors.begin() + 1);
}

std::vector<Label> Field::object_colors() const {
  std::vector<Label> labels;
  for (std::size_t label = 1; label <= colors.size(); ++label) {
    const bool is_scenery = label == floor.color || (lines && label == lines->color) ||
                            (walls && label == walls->color);
    if (!is_scenery) labels.push_back(static_cast<Label>(label));
  }
  return labels;
}

}  // namespace ocellus
