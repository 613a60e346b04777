#include "ocellus/formats/hints_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "ocellus/formats/names.hpp"
#include "ocellus/formats/text.hpp"

namespace ocellus {
namespace {

using Cells = std::vector<std::string>;

constexpr std::array<std::string_view, 4> kColumns{"image", "x", "y", "label"};

/// How many rows of titles and notes may come before the header.
constexpr int kHeaderReach = 20;

std::string trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(" \t") + 1));
}

/// The rows of RFC 4180 text, with any separator and any line ending.
class Rows {
 public:
  Rows(std::string_view text, char separator) : text_(text), separator_(separator) {}

  /// The next row that is not empty.
  std::optional<Cells> next() {
    while (!text_.empty()) {
      line_ = lines_taken_ + 1;
      Cells cells = take_row();
      if (!std::ranges::all_of(cells, &std::string::empty)) return cells;
    }
    return std::nullopt;
  }

  /// Where the latest row began.
  [[nodiscard]] int line() const { return line_; }

  /// Whether a quotation mark that was never closed has swallowed the rest.
  [[nodiscard]] bool in_quotes() const { return quoted_; }

 private:
  bool take(char wanted) {
    const bool found = text_.starts_with(wanted);
    if (found) text_.remove_prefix(1);
    return found;
  }

  Cells take_row() {
    Cells cells(1);
    while (!text_.empty()) {
      const char character = text_.front();
      text_.remove_prefix(1);
      const bool ends_line = character == '\n' || character == '\r';
      if (character == '\r') take('\n');
      lines_taken_ += ends_line;
      if (quoted_) {
        quoted_ = character != '"' || take('"');
        if (quoted_) cells.back() += character;
      } else if (ends_line) {
        break;
      } else if (character == separator_) {
        cells.emplace_back();
      } else if (character == '"' && cells.back().empty()) {
        quoted_ = true;
      } else if (character != ' ' || !cells.back().empty()) {
        cells.back() += character;
      }
    }
    for (std::string& cell : cells) cell = trimmed(cell);
    return cells;
  }

  std::string_view text_;
  char separator_;
  bool quoted_ = false;
  int lines_taken_ = 0;
  int line_ = 0;
};

struct Table {
  Rows rows;                             ///< Those below the header.
  std::array<std::size_t, 4> columns{};  ///< Where each of `kColumns` is.
};

/// The header tells the separator, and the order of the columns.
std::optional<Table> find_table(std::string_view csv) {
  for (const char separator : {',', ';', '\t', '|'}) {
    Table table{Rows(csv, separator)};
    for (int row = 0; row < kHeaderReach; ++row) {
      const Cells cells = table.rows.next().value_or(Cells{});
      std::ranges::transform(kColumns, table.columns.begin(), [&](std::string_view name) {
        return std::ranges::find(cells, name, ascii_lower) - cells.begin();
      });
      if (std::ranges::max(table.columns) < cells.size()) return table;
    }
  }
  return std::nullopt;
}

/// The nearest pixel. A decimal comma will do, but 1,204 and 1.204 could as well be thousands.
Result<int> read_coordinate(const std::string& cell, std::string_view axis) {
  std::string text = cell;
  std::ranges::replace(text, ',', '.');
  const std::size_t mark = text.find('.');
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool ambiguous = mark <= 2 && text.size() == mark + 4 && value >= 1;
  if (error == std::errc() && end == text.data() + text.size() && value > -0.5 &&
      value < kMaxImageSide && !ambiguous) {
    return static_cast<int>(std::lround(value));
  }
  return fail("bad_hints", "{} is '{:.40}', but should be a pixel's place, such as 1204", axis,
              cell);
}

Result<Label> read_label(const std::string& cell, const std::vector<std::string>& classes) {
  const std::string name = ascii_lower(cell);
  const auto found = std::ranges::find(classes, name, ascii_lower);
  if (found != classes.end()) return static_cast<Label>(found - classes.begin());
  if (name == "other") return kUnknown;
  return fail("bad_hints", "the label '{:.40}' should be one of {} or other", cell,
              fmt::join(classes.begin() + 1, classes.end(), ", "));
}

Result<HintRow> read_row(const Cells& cells, const Table& table,
                         const std::vector<std::string>& classes) {
  if (table.rows.in_quotes()) return fail("bad_hints", "a quotation mark is never closed");
  for (std::size_t i = 0; i < kColumns.size(); ++i) {
    if (table.columns[i] >= cells.size() || cells[table.columns[i]].empty()) {
      return fail("bad_hints", "there is no {}", kColumns[i]);
    }
  }
  const auto x = read_coordinate(cells[table.columns[1]], "x");
  if (!x) return fail(x.error());
  const auto y = read_coordinate(cells[table.columns[2]], "y");
  if (!y) return fail(y.error());
  return read_label(cells[table.columns[3]], classes).map([&](Label label) {
    return HintRow{cells[table.columns[0]], *x, *y, label, table.rows.line()};
  });
}

}  // namespace

Result<std::vector<HintRow>> parse_hints(std::string_view csv, const Field& field,
                                         std::string_view file_name) {
  if (csv.find('\0') != csv.npos) {
    return fail("bad_hints",
                "{} is not text in UTF-8 (a workbook, or UTF-16?). Save it as CSV UTF-8",
                file_name);
  }
  if (csv.starts_with("\xef\xbb\xbf")) csv.remove_prefix(3);
  auto table = find_table(csv);
  if (!table) return fail("bad_hints", "{} needs a header row: image,x,y,label", file_name);

  const std::vector<std::string> classes = class_names(field);
  std::vector<HintRow> hints;
  while (const auto cells = table->rows.next()) {
    auto hint = read_row(*cells, *table, classes);
    if (!hint) {
      return fail("bad_hints", "{}, line {}: {}", file_name, table->rows.line(),
                  hint.error().message);
    }
    hints.push_back(*std::move(hint));
  }
  return hints;
}

}  // namespace ocellus
