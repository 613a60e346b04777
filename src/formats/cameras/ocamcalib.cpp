// OCamCalib's calib_results.txt: five lines of numbers, each under a comment.

#include <sstream>

#include "cameras/readers.hpp"
#include "cameras/tree.hpp"
#include "ocellus/formats/text.hpp"

namespace ocellus::cameras {
namespace {

constexpr std::size_t kLines = 5;

/// A line that gives its length first.
std::vector<double> polynomial_in(const JsonEntry& line) {
  const std::vector<double> numbers = line.numbers();
  line.require(numbers.size() > 1 && numbers[0] == static_cast<double>(numbers.size() - 1),
               "should be a count, and then that many numbers");
  return {numbers.begin() + 1, numbers.end()};
}

}  // namespace

Polynomial polynomial_of(std::vector<double> terms, Vec2 centre, Vec2 x_axis, Vec2 y_axis) {
  const double sign = std::copysign(1, terms.front());
  for (double& term : terms) term = sign * term + 0.0;  // Adding 0 turns -0 into 0.

  // Turning the sensor's plane makes the matrix triangular. The model is round, so that only rolls
  // the optical frame, by well under a degree.
  const Vec2 top_row{x_axis.x, y_axis.x};
  const Vec2 bottom_row{x_axis.y, y_axis.y};
  const double fy = norm(bottom_row);
  return {{cross(top_row, bottom_row) / fy, fy, centre, dot(top_row, bottom_row) / fy},
          std::move(terms)};
}

std::optional<Reading> read_ocamcalib(std::string_view text) {
  const std::string lower = ascii_lower(std::string(text));
  const std::size_t start = lower.find("direct mapping function");
  if (start == std::string::npos) return std::nullopt;

  std::istringstream stream(fmt::format("#{}", lower.substr(start)));
  std::vector<Json> lines;
  for (std::string line; lines.size() <= kLines && std::getline(stream, line);) {
    Json words = words_in(line.substr(0, line.find('#')));
    if (!words.empty()) lines.push_back(std::move(words));
  }
  if (lines.size() != kLines) {
    throw JsonMistake(
        "OCamCalib's results should be five lines of numbers: two polynomials, the centre, "
        "the affine parameters and the image's size");
  }
  // The second line is only an approximate inverse of the first.
  const std::vector<double> terms = polynomial_in({lines[0], "the direct polynomial"});
  const auto [row, column] = JsonEntry(lines[2], "the centre").numbers<2>();
  const auto [c, d, e] = JsonEntry(lines[3], "the affine parameters").numbers<3>();
  const auto [height, width] = JsonEntry(lines[4], "the image's size").frame_size();
  // Its matrix, c and d over e and 1, acts on row and column.
  return Reading{"OCamCalib", 1, Size{width, height},
                 polynomial_of(terms, {column, row}, {1, d}, {e, c})};
}

}  // namespace ocellus::cameras
