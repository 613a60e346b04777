#include "survey.hpp"

#include <algorithm>

#include "ocellus/color/color_table.hpp"
#include "ocellus/color/palette_fit.hpp"

namespace ocellus {
namespace {

constexpr int kCellsAcross = 160;

// The gains that would make the brightest things in the frames white, within reason.
Balance first_balance(std::span<const StoredFrame* const> frames) {
  constexpr std::size_t kStride = 23;
  std::vector<Rgb> pixels;
  for (const StoredFrame* frame : frames) {
    const std::span<const Rgb> all = frame->smooth.values();
    for (std::size_t i = 0; i < all.size(); i += kStride) pixels.push_back(all[i]);
  }
  const auto bright = [&](std::uint8_t Rgb::* channel) {
    const auto nth = pixels.end() - 1 - std::ssize(pixels) / 100;
    std::ranges::nth_element(pixels, nth, {}, channel);
    return (*nth).*channel + 1.0F;
  };
  const std::array levels{bright(&Rgb::r), bright(&Rgb::g), bright(&Rgb::b)};
  const float brightest = std::ranges::max(levels);
  const auto gain = [&](float level) {
    return std::min(230 / brightest, 2.5F) * std::min(brightest / level, 1.45F);
  };
  Balance balance{gain(levels[0]), gain(levels[1]), gain(levels[2])};

  // Fields have strong colours, so if nothing does, the picture is washed out.
  std::vector<float> saturations(pixels.size());
  std::ranges::transform(pixels, saturations.begin(),
                         [&](Rgb pixel) { return balance(pixel).saturation(); });
  const auto strong = saturations.end() - 1 - std::ssize(saturations) / 200;
  std::ranges::nth_element(saturations, strong);
  balance.vividness = std::clamp(0.52F / (*strong + 0.01F), 1.0F, 1.5F);
  return balance;
}

}  // namespace

Survey::Survey(std::span<const StoredFrame* const> frames, int frame_scale, const Field& described,
               std::vector<Expectation> expectations, Executor& workers)
    : field(described),
      expected(std::move(expectations)),
      executor(workers),
      size(frames.front()->smooth.size()),
      scale(frame_scale),
      cell_size(std::max(2, (std::max(size.width, size.height) + kCellsAcross - 1) / kCellsAcross)),
      exposure(first_balance(frames)),
      sketches(frames.size()),
      hidden(size),
      typical(field.colors.size() + 1) {
  std::vector<std::uint32_t> swatch_of(ColorTable::kCells);
  for (const StoredFrame* frame : frames) {
    for (const Rgb color : frame->smooth.values()) swatch_of[ColorTable::cell_of(color)] = 1;
  }
  for (std::size_t cell = 0; cell < swatch_of.size(); ++cell) {
    if (swatch_of[cell] == 0) continue;
    swatch_of[cell] = swatches.size();
    swatches.push_back(ColorTable::color_of(cell));
  }

  for_each_sketch([&](Sketch& sketch, int index) {
    sketch.frame = frames[index];
    sketch.labels.reset(size);
    sketch.spotted.reset(size);
    sketch.swatch.reset(size);
    std::ranges::transform(sketch.frame->smooth.values(), sketch.swatch.values().begin(),
                           [&](Rgb color) { return swatch_of[ColorTable::cell_of(color)]; });
    const RgbImage coarse = shrink(sketch.frame->smooth, cell_size);
    sketch.cells.reset(coarse.size());
    std::ranges::transform(coarse.values(), sketch.cells.values().begin(), exposure);
  });
}

Survey Survey::restarted_on(std::span<const int> frames) const {
  std::vector<const StoredFrame*> chosen(frames.size());
  std::ranges::transform(frames, chosen.begin(), [&](int i) { return sketches[i].frame; });
  Survey fresh(chosen, scale, field, expected, executor);
  fresh.view = view;
  return fresh;
}

// White lines show the tint of the light. They also pick up the floor's colour, so they are only
// half believed.
Balance Survey::balance() const {
  const std::optional<Rgb> seen = typical[line()];
  const std::optional<ColorWord>& word = expected[line()].word();
  if (!seen || !word || word->saturation > 0 || word->value < 0.7) return exposure;
  const std::array levels{exposure.red * seen->r, exposure.green * seen->g,
                          exposure.blue * seen->b};
  const auto gain = [&](float level) {
    return std::pow((std::ranges::max(levels) + kDarkLevel) / (level + kDarkLevel), 0.7F);
  };
  return {exposure.red * gain(levels[0]), exposure.green * gain(levels[1]),
          exposure.blue * gain(levels[2]), exposure.vividness};
}

Vec2 Survey::centre_of_cell(int x, int y) const {
  return {(x + 0.5) * cell_size - 0.5, (y + 0.5) * cell_size - 0.5};
}

std::size_t Survey::swatch_near(Rgb color) const {
  const auto distance = [color](Rgb swatch) { return distance_between(swatch, color); };
  return std::ranges::min_element(swatches, {}, distance) - swatches.begin();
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
    const Label label = labels(x * step + step / 2, y * step + step / 2);
    grid(x, y) = label == kLikeLine ? line() : label;
  });
  outline.trace(grid, size, view, floor(), line());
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
