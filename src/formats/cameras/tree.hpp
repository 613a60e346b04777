#pragma once

#include <string_view>

#include "json_entry.hpp"

// Camera files as one kind of tree, whatever their syntax. Keys are in lower case, and whatever
// reads as a finite number is one. These throw `JsonMistake`.

namespace ocellus::cameras {

/// YAML, of which JSON is a part.
[[nodiscard]] Json yaml_tree(std::string_view text);

/// What is inside the root of OpenCV's XML.
[[nodiscard]] Json xml_tree(std::string_view text);

/// The list of the numbers and words that spaces separate.
[[nodiscard]] Json words_in(std::string_view text);

}  // namespace ocellus::cameras
