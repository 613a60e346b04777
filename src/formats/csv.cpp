#include "csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "ocellus/formats/text.hpp"

namespace ocellus::csv {
namespace {

constexpr std::string_view kSeparators = ",;\t|";

/// How many rows of titles and notes may come before the header.
constexpr int kHeaderReach = 20;

std::string trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(" \t") + 1));
}

std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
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

  [[nodiscard]] char separator() const { return separator_; }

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
  Rows rows;                         ///< Those below the header.
  std::vector<std::size_t> columns;  ///< Where each of the layout's is.
  std::size_t width = 0;
};

/// The header tells the separator, and the order of the columns.
std::optional<Table> find_header(std::string_view text, const Layout& layout) {
  for (const char separator : kSeparators) {
    Table table{Rows(text, separator), std::vector<std::size_t>(layout.columns.size())};
    for (int row = 0; row < kHeaderReach; ++row) {
      const Cells cells = table.rows.next().value_or(Cells{});
      std::ranges::transform(layout.columns, table.columns.begin(), [&](std::string_view name) {
        return std::ranges::find(cells, name, ascii_lower) - cells.begin();
      });
      table.width = cells.size();
      if (std::ranges::max(table.columns) < cells.size()) return table;
    }
  }
  return std::nullopt;
}

/// With no header, the first row must be one number for each column and no more.
std::optional<Table> find_bare_numbers(std::string_view text, const Layout& layout) {
  const std::size_t width = layout.columns.size();
  for (const char separator : kSeparators) {
    const Cells cells = Rows(text, separator).next().value_or(Cells{});
    const auto is_number = [](const std::string& cell) { return number_in(cell).has_value(); };
    if (cells.size() != width || !std::ranges::all_of(cells, is_number)) continue;
    Table table{Rows(text, separator), std::vector<std::size_t>(width), width};
    std::iota(table.columns.begin(), table.columns.end(), 0);
    return table;
  }
  return std::nullopt;
}

Result<Row> pick_columns(const Cells& cells, const Table& table, const Layout& layout) {
  if (table.rows.in_quotes()) return fail("", "a quotation mark is never closed");
  Row row{.line = table.rows.line(), .separator = table.rows.separator()};
  if (layout.only_numbers && row.separator == ',' && cells.size() > table.width &&
      number_in(cells[table.width])) {
    return fail("", "there are more numbers than columns; write decimals with a point, as in 12.5");
  }
  for (std::size_t i = 0; i < layout.columns.size(); ++i) {
    row.cells.push_back(table.columns[i] < cells.size() ? cells[table.columns[i]] : "");
    if (row.cells.back().empty() && !layout.may_be_empty) {
      return fail("", "there is no {}", layout.columns[i]);
    }
  }
  return row;
}

}  // namespace

Result<> read(std::string_view text, const Layout& layout, std::string_view file_name,
              FunctionRef<Result<>(const Row&)> visit) {
  const std::string code(layout.code);
  if (text.find('\0') != text.npos) {
    return fail(code, "{} is not text in UTF-8 (a workbook, or UTF-16?). Save it as CSV UTF-8",
                file_name);
  }
  text = without_mark(text);
  auto table = find_header(text, layout);
  if (!table && layout.only_numbers) table = find_bare_numbers(text, layout);
  if (!table) {
    return fail(code, "{} needs a header row: {}", file_name, fmt::join(layout.columns, ","));
  }

  while (const auto cells = table->rows.next()) {
    if (const auto taken = pick_columns(*cells, *table, layout).and_then(visit); !taken) {
      return fail(code, "{}, line {}: {}", file_name, table->rows.line(), taken.error().message);
    }
  }
  return {};
}

std::vector<std::string_view> columns_among(std::string_view text,
                                            std::span<const std::string_view> names) {
  std::vector<std::string_view> most;
  for (const char separator : kSeparators) {
    Rows rows(without_mark(text), separator);
    for (int row = 0; row < kHeaderReach; ++row) {
      const Cells cells = rows.next().value_or(Cells{});
      std::vector<std::string_view> found;
      std::ranges::copy_if(names, std::back_inserter(found), [&](std::string_view name) {
        return std::ranges::find(cells, name, ascii_lower) != cells.end();
      });
      if (found.size() > most.size()) most = std::move(found);
    }
  }
  return most;
}

std::optional<double> number_in(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  double value = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  const bool whole = error == std::errc() && end == cell.data() + cell.size();
  return whole && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

bool could_be_thousands(std::string_view cell) {
  const std::size_t mark = cell.find_first_of(".,");
  return mark <= 2 && cell.size() == mark + 4 && number_in(std::string(cell)) >= 1;
}

std::string text_cell(std::string_view text) {
  const bool is_formula = trimmed(text).find_first_of("=+-@\r\n") == 0 || text.starts_with('\t');
  std::string cell = is_formula ? "'" : "";
  for (const char character : text) cell.append(character == '"' ? 2 : 1, character);
  return cell.find_first_of(",;\t\"\r\n") == cell.npos ? cell : '"' + cell + '"';
}

}  // namespace ocellus::csv
