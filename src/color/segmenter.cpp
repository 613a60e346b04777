#include "ocellus/color/segmenter.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>

#include "ocellus/core/random.hpp"
#include "segment/assembly.hpp"
#include "segment/classify.hpp"

namespace ocellus {
namespace {

using namespace segment;

/// A smaller band would be done before another thread had woken up for it.
constexpr int kMinBandPixels = 1 << 17;

/// The boxes are placed anew once the pixels that missed them have cost some tens of times as much
/// as that does. So it is rare while they fit, prompt when the light changes, and never dear.
constexpr std::size_t kMissesPerFit = std::size_t{1} << 24;

/// All that depends on whether frames are RGB, or YUV of one range or the other.
struct ColorSpace {
  Lookup lookup;
  std::optional<BoxFitter> fitter;
  Boxes boxes;
  std::size_t misses = 0;  ///< Since the last fit.
};

}  // namespace

struct Segmenter::State {
  /// YUV tables are made when the first such frame comes.
  template <class Row>
  ColorSpace& space_of(const ImageView& frame) {
    if (!rows::kIsYuv<Row>) return rgb;
    ColorSpace& space = yuv[static_cast<std::size_t>(frame.range)];
    if (space.lookup.empty()) space.lookup = yuv_lookup(rgb.lookup, frame.range);
    return space;
  }

  void follow_width(const ImageView& frame) {
    if (masked || frame.size.width == width) return;
    width = frame.size.width;
    visibility.reset(width);
  }

  template <class Row>
  void refresh_boxes(const ImageView& frame, ColorSpace& space) const {
    const Resolution resolution = box_resolution();
    if (!space.fitter || space.fitter->resolution() != resolution) {
      space.fitter.emplace(space.lookup, rows::kIsYuv<Row>, resolution);
    } else if (space.misses < kMissesPerFit) {
      return;
    }
    std::array<Bin, BoxFitter::kMaxSamples> samples;
    std::size_t count = 0;
    Random random(0);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const int y = static_cast<int>(frame.size.height * i / samples.size());
      const std::size_t x = random.below(frame.size.width);
      if (!Visibility::shows(visibility.row(y), x)) continue;
      samples[count++] = bin_of(Row(frame, y)[x], resolution);
    }
    space.boxes = space.fitter->fit(std::span(samples).first(count));
    space.misses = 0;
  }

  /// Two to a thread, since a mask or speckle makes some quicker than others.
  [[nodiscard]] int band_count(Size size) const {
    const int threads = executor->threads();
    return threads > 1 ? std::clamp(size.width * size.height / kMinBandPixels, 1, 2 * threads) : 1;
  }

  int min_area = 0;
  Executor* executor = nullptr;
  bool masked = false;
  int width = 0;  ///< Of `visibility`, where there is no mask.
  Visibility visibility;
  ColorSpace rgb;
  std::array<ColorSpace, 2> yuv;
  Assembly assembly;
};

Segmenter::Segmenter(const ColorTable& table, const Mask& hidden, const SegmenterOptions& options)
    : state_(std::make_unique<State>()) {
  state_->min_area = options.min_area;
  state_->executor = options.executor;
  state_->masked = !hidden.empty();
  state_->visibility.reset(hidden);
  state_->rgb.lookup = rgb_lookup(table, options.classes);
}

Segmenter::Segmenter(Segmenter&&) noexcept = default;
Segmenter& Segmenter::operator=(Segmenter&&) noexcept = default;
Segmenter::~Segmenter() = default;

std::span<const Blob> Segmenter::blobs(const ImageView& frame) {
  State& state = *state_;
  state.follow_width(frame);
  ColorSpace& space = *rows::visit(frame.format, [&]<class Row>(std::type_identity<Row>) {
    ColorSpace& chosen = state.space_of<Row>(frame);
    state.refresh_boxes<Row>(frame, chosen);
    return &chosen;
  });

  const int band_count = state.band_count(frame.size);
  const std::span<Band> bands = state.assembly.start(frame.size, band_count);
  std::atomic<std::size_t> misses = 0;
  const Selection selection = {state.visibility, kWantedBits, state.min_area};
  const Classifier classifier = {frame, state.visibility, space.lookup, space.boxes};
  state.executor->for_each(band_count, [&](int index) {
    std::size_t band_misses = 0;
    bands[index].trace(selection,
                       [&](const Strip& strip) { band_misses += classifier.classify(strip); });
    misses += band_misses;
  });
  space.misses += misses;
  return state.assembly.finish(selection);
}

std::span<const Run> Segmenter::runs() { return state_->assembly.runs(); }

Label Segmenter::label_at(const ImageView& frame, int x, int y) {
  if (state_->masked && !Visibility::shows(state_->visibility.row(y), x)) return kUnknown;
  return rows::visit(frame.format, [&]<class Row>(std::type_identity<Row>) {
    return label_of(state_->space_of<Row>(frame).lookup[cell_of(Row(frame, y)[x])]);
  });
}

void Segmenter::sample(const ImageView& frame, int step, LabelImage& labels) {
  const Size size = {frame.size.width / step, frame.size.height / step};
  if (labels.size() != size) labels.reset(size);
  state_->follow_width(frame);
  rows::visit(frame.format, [&]<class Row>(std::type_identity<Row>) {
    const Entry* lookup = state_->space_of<Row>(frame).lookup.data();
    const std::size_t stride = step;
    for (int j = 0; j < size.height; ++j) {
      const int y = j * step + step / 2;
      const Row row(frame, y);
      const Bits* visible = state_->visibility.row(y);
      std::size_t x = stride / 2;
      for (Label& label : std::span(labels.row(j), size.width)) {
        label = Visibility::shows(visible, x) ? label_of(lookup[cell_of(row[x])]) : kUnknown;
        x += stride;
      }
    }
  });
}

}  // namespace ocellus
