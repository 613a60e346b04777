#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ocellus/core/function_ref.hpp"
#include "ocellus/core/result.hpp"

// Tables as people and spreadsheets save them.

namespace ocellus::csv {

using Cells = std::vector<std::string>;

struct Layout {
  std::string_view code;                      ///< Of any problem with the table.
  std::span<const std::string_view> columns;  ///< In lower case. Others are passed over.
  bool only_numbers = false;                  ///< Then the header may be left out.
  bool may_be_empty = false;
};

struct Row {
  Cells cells;   ///< One for each of the layout's columns, and empty only if it may be.
  int line = 0;  ///< In the file, from 1.
  char separator = ',';
};

/// Visits each row below the header. A problem gains the file's name and the line.
[[nodiscard]] Result<> read(std::string_view text, const Layout& layout, std::string_view file_name,
                            FunctionRef<Result<>(const Row&)> visit);

/// Those of `names` that the header has. That is the early row with the most of them.
[[nodiscard]] std::vector<std::string_view> columns_among(std::string_view text,
                                                          std::span<const std::string_view> names);

/// A finite number, with a decimal point or a decimal comma.
[[nodiscard]] std::optional<double> number_in(std::string cell);

/// Whether a cell such as 1,204 or 12.040 could as well count thousands of pixels.
[[nodiscard]] bool could_be_thousands(std::string_view cell);

/// A cell that stays text in a spreadsheet. What would start a formula gains an apostrophe.
[[nodiscard]] std::string text_cell(std::string_view text);

}  // namespace ocellus::csv
