#include "survey.hpp"

#include <algorithm>

#include "ocellus/color/color_table.hpp"
#include "ocellus/color/palette_fit.hpp"

namespace ocellus {
namespace {

constexpr int kCellsAcross = 160;

}  // namespace

Survey::Survey(const FrameStore& store, const Field& described,
               std::vector<Expectation> expectations, Executor& workers)
    : field(described),
      expected(std::move(expectations)),
      executor(workers),
      size(store.frames().front().smooth.size()),
      cell_size(std::max(2, (std::max(size.width, size.height) + kCellsAcross - 1) / kCellsAcross)),
      sketches(store.frames().size()),
      hidden(size),
      typical(field.colors.size() + 1) {
  std::vector<std::uint32_t> swatch_of(ColorTable::kCells);
  for (const StoredFrame& frame : store.frames()) {
    for (const Rgb color : frame.smooth.values()) swatch_of[ColorTable::cell_of(color)] = 1;
  }
  for (std::size_t cell = 0; cell < swatch_of.size(); ++cell) {
    if (swatch_of[cell] == 0) continue;
    swatch_of[cell] = swatches.size();
    swatches.push_back(ColorTable::color_of(cell));
  }

  for_each_sketch([&](Sketch& sketch, int index) {
    sketch.frame = &store.frames()[index];
    sketch.labels.reset(size);
    sketch.swatch.reset(size);
    std::ranges::transform(sketch.frame->smooth.values(), sketch.swatch.values().begin(),
                           [&](Rgb color) { return swatch_of[ColorTable::cell_of(color)]; });
    const RgbImage coarse = shrink(sketch.frame->smooth, cell_size);
    sketch.cells.reset(coarse.size());
    std::ranges::transform(coarse.values(), sketch.cells.values().begin(), Balance{});
  });
}

Vec2 Survey::centre_of_cell(int x, int y) const {
  return {(x + 0.5) * cell_size - 0.5, (y + 0.5) * cell_size - 0.5};
}

void Survey::for_each_sketch(FunctionRef<void(Sketch&, int)> task) {
  executor.for_each(static_cast<int>(sketches.size()), [&](int i) { task(sketches[i], i); });
}

void Survey::paint(const Sketch& sketch, std::span<const Label> by_swatch,
                   LabelImage& labels) const {
  if (labels.size() != size) labels.reset(size);
  std::ranges::transform(sketch.swatch.values(), hidden.values(), labels.values().begin(),
                         [by_swatch](std::uint32_t swatch, std::uint8_t is_hidden) {
                           return static_cast<Label>(by_swatch[swatch] & (is_hidden - 1));
                         });
}

void Survey::trace(const LabelImage& labels, FloorOutline& outline) const {
  const int step = FloorOutline::step_for(size);
  LabelImage grid({size.width / step, size.height / step});
  for_each_place(grid.size(), [&](int x, int y) {
    grid(x, y) = labels(x * step + step / 2, y * step + step / 2);
  });
  outline.trace(grid, size, floor());
}

void Survey::note_typical(Label label) {
  constexpr std::size_t kStride = 7;
  std::vector<Rgb> colors;
  for (const Sketch& sketch : sketches) {
    const std::span<const Label> labels = sketch.labels.values();
    for (std::size_t i = 0; i < labels.size(); i += kStride) {
      if (labels[i] == label) colors.push_back(sketch.frame->smooth.values()[i]);
    }
  }
  if (!colors.empty()) typical[label] = median_color(colors);
}

}  // namespace ocellus
