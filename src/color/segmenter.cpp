#include "ocellus/color/segmenter.hpp"

#include <array>

#include "ocellus/core/pixel_rows.hpp"

namespace ocellus {

struct Segmenter::State {
  ColorTable table;
  Mask hidden;
  int min_area;
  std::array<Label, 256> wanted{};
  LabelImage labels;
  BlobFinder finder;
};

Segmenter::Segmenter(const ColorTable& table, const Mask& hidden, const SegmenterOptions& options)
    : state_(new State{table, hidden, options.min_area}) {
  for (const Label label : options.classes) state_->wanted[label] = label;
}
Segmenter::Segmenter(Segmenter&&) noexcept = default;
Segmenter& Segmenter::operator=(Segmenter&&) noexcept = default;
Segmenter::~Segmenter() = default;

std::span<const Blob> Segmenter::blobs(const ImageView& frame) {
  sample(frame, 1, state_->labels);
  for (Label& label : state_->labels.values()) label = state_->wanted[label];
  return state_->finder.find(state_->labels, state_->min_area);
}

std::span<const Run> Segmenter::runs() { return state_->finder.runs(); }

Label Segmenter::label_at(const ImageView& frame, int x, int y) {
  if (!state_->hidden.empty() && state_->hidden(x, y) != 0) return kUnknown;
  return state_->table[rgb_at(frame, x, y)];
}

void Segmenter::sample(const ImageView& frame, int step, LabelImage& labels) {
  labels.reset({frame.size.width / step, frame.size.height / step});
  for (int j = 0; j < labels.height(); ++j) {
    for (int i = 0; i < labels.width(); ++i) {
      labels(i, j) = label_at(frame, i * step + step / 2, j * step + step / 2);
    }
  }
}

}  // namespace ocellus
