#include "ocellus/color/blobs.hpp"

#include <algorithm>

#include "segment/assembly.hpp"

namespace ocellus {

struct BlobFinder::State {
  segment::Visibility visibility;
  segment::Assembly assembly;
};

BlobFinder::BlobFinder() : state_(std::make_unique<State>()) {}
BlobFinder::BlobFinder(BlobFinder&&) noexcept = default;
BlobFinder& BlobFinder::operator=(BlobFinder&&) noexcept = default;
BlobFinder::~BlobFinder() = default;

std::span<const Blob> BlobFinder::find(const LabelImage& labels, int min_area) {
  const segment::Selection selection = {state_->visibility, 0xFF, min_area};
  state_->visibility.reset(labels.width());
  segment::Band& band = state_->assembly.start(labels.size(), 1).front();
  band.trace(selection, [&](const segment::Strip& strip) {
    for (int i = 0; i < strip.rows; ++i) {
      std::copy_n(labels.row(strip.top + i), labels.width(), strip.row(i));
    }
  });
  return state_->assembly.finish(selection);
}

std::span<const Run> BlobFinder::runs() { return state_->assembly.runs(); }

}  // namespace ocellus
