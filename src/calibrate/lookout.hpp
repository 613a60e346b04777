#pragma once

#include <algorithm>

#include "ocellus/vision/object_finder.hpp"
#include "swatches.hpp"

namespace ocellus {

/// Runs the checks that `Vision` will run, on a guess at where the objects' colours are.
class Lookout {
 public:
  Lookout(const Survey& survey, std::vector<Target> targets)
      : survey_(survey), finder_(std::move(targets)) {}

  /// The convincing objects in `objects`, an image of their classes alone. The other calls are
  /// about these.
  std::vector<Candidate> look(const Sketch& sketch, const LabelImage& objects);

  /// The pixels of every blob that is on the field, object or not.
  [[nodiscard]] double area_on_field(const Sketch& sketch) const;

  [[nodiscard]] Rgb color_of(const Sketch& sketch, const Candidate& candidate);

  /// Up to 1 for an object that ends at an edge. A guess that is slightly off cuts through the
  /// object, or through a gradient in something else.
  [[nodiscard]] double crispness(const Sketch& sketch, const Candidate& candidate,
                                 const LabelImage& objects, const Swatches& swatches, Rgb color);

  template <class Visit>
  void for_each_pixel(const Candidate& candidate, Visit visit) {
    for (const Run& run : blob_finder_.runs()) {
      if (std::ranges::find(candidate.blobs, run.blob) == candidate.blobs.end()) continue;
      for (int x = run.begin; x < run.end; ++x) visit(x, run.y);
    }
  }

 private:
  const Survey& survey_;
  BlobFinder blob_finder_;
  ObjectFinder finder_;
  std::span<const Blob> blobs_;
};

}  // namespace ocellus
