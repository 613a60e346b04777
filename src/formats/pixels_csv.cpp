#include "ocellus/formats/pixels_csv.hpp"

#include <array>
#include <set>

#include "csv.hpp"

namespace ocellus {
namespace {

constexpr std::array<std::string_view, 2> kPixelColumns{"x", "y"};
constexpr csv::Layout kLayout{.code = "bad_pixels", .columns = kPixelColumns, .only_numbers = true};

/// The decimal mark that goes with the separator, and any that a number plainly uses as one.
Result<std::set<char>> decimal_marks(std::string_view text, std::string_view file_name) {
  std::set<char> marks;
  const auto note = [&](const csv::Row& row) -> Result<> {
    marks.insert(row.separator == ';' ? ',' : '.');
    for (const std::string& cell : row.cells) {
      const std::size_t mark = cell.find_first_of(".,");
      if (mark != cell.npos && !csv::could_be_thousands(cell)) marks.insert(cell[mark]);
    }
    return {};
  };
  return csv::read(text, kLayout, file_name, note).map([&] { return marks; });
}

Result<double> read_coordinate(const csv::Row& row, std::size_t column,
                               const std::set<char>& marks) {
  const std::string& cell = row.cells[column];
  const std::optional<double> value = csv::number_in(cell);
  if (!value) {
    return fail("", "{} is '{:.40}', but should be a pixel's place, such as 1204.5",
                kPixelColumns[column], cell);
  }
  if (csv::could_be_thousands(cell) && !marks.contains(cell[cell.find_first_of(".,")])) {
    return fail("", "{0} is '{1}', which could be a fraction or thousands; write {1}0 or {2:.0f}",
                kPixelColumns[column], cell, 1000 * *value);
  }
  return *value;
}

bool is_in_frame(Vec2 pixel, Size size) {
  return pixel.x >= -0.5 && pixel.y >= -0.5 && pixel.x <= size.width - 0.5 &&
         pixel.y <= size.height - 0.5;
}

}  // namespace

Result<std::vector<Vec2>> parse_pixels(std::string_view text, std::string_view file_name) {
  const auto marks = decimal_marks(text, file_name);
  if (!marks) return fail(marks.error());
  std::vector<Vec2> pixels;
  const auto keep = [&](const csv::Row& row) {
    return read_coordinate(row, 0, *marks).and_then([&](double x) {
      return read_coordinate(row, 1, *marks).map([&](double y) { pixels.push_back({x, y}); });
    });
  };
  return csv::read(text, kLayout, file_name, keep).map([&] { return std::move(pixels); });
}

std::string floor_csv(std::span<const Vec2> pixels, const Camera& camera) {
  std::string table = "x,y,forward,left\n";
  for (const Vec2 pixel : pixels) {
    const auto point = is_in_frame(pixel, camera.size) ? camera.floor_point(pixel) : std::nullopt;
    table += fmt::format("{},{},", pixel.x, pixel.y);
    table += point ? fmt::format("{:.5f},{:.5f}\n", point->x, point->y) : ",\n";
  }
  return table;
}

}  // namespace ocellus
