#include <fmt/format.h>

#include <set>

#include "exports/examples.hpp"
#include "exports/floor_grid.hpp"
#include "exports/formats.hpp"

namespace ocellus::exports {
namespace {

/// How many bits of each channel choose a cell. A cell takes half a byte.
struct Depth {
  unsigned red;
  unsigned green;
  unsigned blue;

  [[nodiscard]] std::size_t cells() const { return std::size_t{1} << (red + green + blue); }
  [[nodiscard]] std::size_t bytes() const { return cells() / 2; }
  [[nodiscard]] std::size_t cell_of(Rgb color) const {
    return (std::size_t{color.r} >> (8 - red) << (green + blue)) |
           (std::size_t{color.g} >> (8 - green) << blue) | (color.b >> (8 - blue));
  }
};

constexpr std::array<Depth, 7> kDepths{
    {{6, 6, 6}, {6, 6, 5}, {5, 6, 5}, {5, 5, 5}, {5, 5, 4}, {4, 5, 4}, {4, 4, 4}}};
constexpr std::size_t kLeastMapBytes = 2048;

constexpr std::string_view kHead =
    R"(/* Written by 'ocellus export c-header'. Export again rather than edit it.
 * C99 or C++. The arrays take {bytes} bytes in each source file that uses them. */
#ifndef OCELLUS_EXPORT_H
#define OCELLUS_EXPORT_H

#include <stdint.h>
{parts}
#endif
)";

constexpr std::string_view kClasses = R"(
enum {{
{classes}}};
enum {{ OCELLUS_CLASSES = {count}, OCELLUS_WIDTH = {width}, OCELLUS_HEIGHT = {height} }};

static inline const char *ocellus_class_name(uint8_t label) {{
  static const char *const names[] = {{{names}}};
  return names[label < OCELLUS_CLASSES ? label : 0];
}}
)";

constexpr std::string_view kTable = R"(
/* {0}, {1} and {2} bits of red, green and blue choose a cell. A byte holds two. */
static const uint8_t ocellus_table[] = {{{3}
}};

static inline uint8_t ocellus_classify(uint8_t red, uint8_t green, uint8_t blue) {{
  uint32_t cell = red >> (8 - {0});
  cell = (cell << {1}) | (uint32_t)(green >> (8 - {1}));
  cell = (cell << {2}) | (uint32_t)(blue >> (8 - {2}));
  return (uint8_t)((ocellus_table[cell / 2] >> (cell % 2 * 4)) & 15);
}}

static inline uint8_t ocellus_classify_rgb565(uint16_t pixel) {{
  return ocellus_classify((uint8_t)((pixel >> 11 << 3) | (pixel >> 13)),
                          (uint8_t)(pixel >> 5 << 2),
                          (uint8_t)((pixel << 3) | ((pixel >> 2) & 7)));
}}
)";

constexpr std::string_view kMapInC = R"(
#define OCELLUS_HAS_FLOOR_MAP 1

/* A point of the floor in homogeneous coordinates, for every {step} pixels. */
static const int16_t ocellus_floor_map[] = {{{nodes}
}};

/* Where a pixel lies on the floor, in metres. Returns 0 if it does not look down at the floor. */
static inline int ocellus_floor_point(float u, float v, float *x, float *y) {{
  float sum[3] = {{0, 0, 0}};
  if (!(u >= 0 && v >= 0 && u <= OCELLUS_WIDTH - 1.0f && v <= OCELLUS_HEIGHT - 1.0f)) return 0;
  const int32_t left = (int32_t)u / {step}, top = (int32_t)v / {step};
  const float right = u / {step} - (float)left, down = v / {step} - (float)top;
  for (int corner = 0; corner < 4; ++corner) {{
    const int16_t *node = ocellus_floor_map + 3 * ((top + corner / 2) * {columns} + left + corner % 2);
    const float share = (corner % 2 ? right : 1 - right) * (corner / 2 ? down : 1 - down);
    if (node[2] == {no_ray}) return 0;
    for (int i = 0; i < 3; ++i) sum[i] += share * node[i];
  }}
  if (sum[2] < {least_dip}) return 0;
  *x = {scale:.7e}f * sum[0] / sum[2];
  *y = {scale:.7e}f * sum[1] / sum[2];
  return 1;
}}
)";

std::string rows_of(std::span<const int> numbers, std::size_t each) {
  std::string text;
  for (std::size_t at = 0; at < numbers.size(); at += each) {
    const auto row = numbers.subspan(at, std::min(each, numbers.size() - at));
    text += fmt::format("\n  {},", fmt::join(row, ","));
  }
  return text;
}

std::string literal(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool plain = c == ' ' || c == '-' || one_word({&c, 1})[0] == c;
    escaped += plain ? std::string{c} : fmt::format("\\{:03o}", static_cast<std::uint8_t>(c));
  }
  return '"' + escaped + '"';
}

std::string classes_text(const Profile& profile) {
  std::string classes;
  std::vector<std::string> literals;
  std::set<std::string> taken;
  for (const std::string& name : class_names(profile.field)) {
    std::string word = one_word(name);
    for (char& c : word) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    while (!taken.insert(word).second) word += fmt::format("_{}", literals.size());
    classes += fmt::format("  OCELLUS_CLASS_{} = {},\n", word, literals.size());
    literals.push_back(literal(name));
  }
  return fmt::format(kClasses, fmt::arg("classes", classes), fmt::arg("count", literals.size()),
                     fmt::arg("width", profile.camera.size.width),
                     fmt::arg("height", profile.camera.size.height),
                     fmt::arg("names", fmt::to_string(fmt::join(literals, ", "))));
}

std::string table_text(Depth depth, std::span<const Label> cells) {
  std::vector<int> pairs(depth.bytes());
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = cells[2 * i] + 16 * cells[2 * i + 1];
  return fmt::format(kTable, depth.red, depth.green, depth.blue, rows_of(pairs, 32));
}

std::string map_text(const FloorGrid& grid) {
  std::vector<int> numbers;
  for (const FloorGrid::Node& node : grid.nodes.values()) {
    numbers.insert(numbers.end(), node.begin(), node.end());
  }
  return fmt::format(kMapInC, fmt::arg("step", grid.step), fmt::arg("nodes", rows_of(numbers, 15)),
                     fmt::arg("columns", grid.nodes.width()), fmt::arg("no_ray", FloorGrid::kNoRay),
                     fmt::arg("least_dip", FloorGrid::kLeastDip), fmt::arg("scale", grid.scale));
}

}  // namespace

Result<Export> export_c_header(const Profile& profile, const Palette& palette, std::size_t budget) {
  Export made = c_driving(profile);
  const std::size_t for_driving = made.bytes.value_or(0);
  const auto finish = [&](const std::string& seeing, std::size_t bytes) {
    made.bytes = for_driving + bytes;
    made.text = fmt::format(kHead, fmt::arg("bytes", for_driving + bytes),
                            fmt::arg("parts", seeing + made.text));
    return made;
  };
  const std::optional<Camera> camera = profile.camera.placed();
  const std::size_t least =
      for_driving +
      (profile.has_colors() ? kDepths.back().bytes() + (camera ? kLeastMapBytes : 0) : 0);
  if (budget < least) {
    return fail("small_budget", "a budget of {} bytes is too small: this header needs at least {}",
                budget, least);
  }
  if (!profile.has_colors()) return finish("", 0);
  budget -= for_driving;
  const std::size_t for_table = budget - (camera ? std::max(budget / 8, kLeastMapBytes) : 0);
  const Depth depth =
      *std::ranges::find_if(kDepths, [&](const Depth& each) { return each.bytes() <= for_table; });
  std::vector<Label> cells(depth.cells());
  coarsen(palette, [&](Rgb color) { return depth.cell_of(color); }, cells);

  made.scores = score_classes(palette, [&](Rgb color) { return cells[depth.cell_of(color)]; });
  std::size_t bytes = depth.bytes();
  std::string map = "\n#define OCELLUS_HAS_FLOOR_MAP 0\n";
  if (camera) {
    const FloorGrid grid(*camera, budget - bytes);
    bytes += grid.bytes();
    map = map_text(grid);
    made.map_error = error_of(grid, profile.camera);
  } else {
    made.problems.push_back(no_floor_map());
  }
  return finish(classes_text(profile) + table_text(depth, cells) + map, bytes);
}

}  // namespace ocellus::exports
