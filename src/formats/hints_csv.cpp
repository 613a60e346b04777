#include "ocellus/formats/hints_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "csv.hpp"
#include "ocellus/formats/names.hpp"
#include "ocellus/formats/text.hpp"

namespace ocellus {
namespace {

constexpr std::array<std::string_view, 4> kColumns{"image", "x", "y", "label"};

/// The nearest pixel. A decimal comma will do, but 1,204 and 1.204 could as well be thousands.
Result<int> read_coordinate(const std::string& cell, std::string_view axis) {
  const std::optional<double> value = csv::number_in(cell);
  if (value && *value > -0.5 && *value < kMaxImageSide && !csv::could_be_thousands(cell)) {
    return static_cast<int>(std::lround(*value));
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

Result<HintRow> read_row(const csv::Cells& cells, int line,
                         const std::vector<std::string>& classes) {
  const auto x = read_coordinate(cells[1], "x");
  if (!x) return fail(x.error());
  const auto y = read_coordinate(cells[2], "y");
  if (!y) return fail(y.error());
  return read_label(cells[3], classes).map([&](Label label) {
    return HintRow{cells[0], *x, *y, label, line};
  });
}

}  // namespace

Result<std::vector<HintRow>> parse_hints(std::string_view text, const Field& field,
                                         std::string_view file_name) {
  const std::vector<std::string> classes = class_names(field);
  std::vector<HintRow> hints;
  const auto keep = [&](const csv::Row& row) {
    return read_row(row.cells, row.line, classes).map([&](HintRow hint) {
      hints.push_back(std::move(hint));
    });
  };
  return csv::read(text, {.code = "bad_hints", .columns = kColumns}, file_name, keep).map([&] {
    return std::move(hints);
  });
}

}  // namespace ocellus
