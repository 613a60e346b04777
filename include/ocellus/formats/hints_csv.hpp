#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ocellus/core/result.hpp"
#include "ocellus/field/field.hpp"

namespace ocellus {

/// A hint as the user wrote it, with the frame's name and not its number.
struct HintRow {
  std::string image;
  int x = 0;
  int y = 0;
  Label label = kUnknown;
  int line = 0;  ///< In the file, from 1.
};

/// Reads a table of `image,x,y,label` as people and spreadsheets save it. A label is one of the
/// field's classes, or `other` or `unknown` for none. A mistake is reported with its line.
[[nodiscard]] Result<std::vector<HintRow>> parse_hints(std::string_view text, const Field& field,
                                                       std::string_view file_name);

}  // namespace ocellus
