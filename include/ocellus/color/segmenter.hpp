#pragma once

#include <memory>
#include <span>
#include <vector>

#include "ocellus/color/blobs.hpp"
#include "ocellus/color/color_table.hpp"
#include "ocellus/core/executor.hpp"
#include "ocellus/core/image.hpp"

namespace ocellus {

struct SegmenterOptions {
  /// The classes whose blobs are wanted. Each speckled class costs time.
  std::vector<Label> classes;
  /// Smaller blobs are left out.
  int min_area = 5;
  /// Shares out large frames. It must outlive the segmenter.
  Executor* executor = &serial_executor();
};

/// From a frame in the camera's own format to blobs. It allocates nothing once warm, and no limit
/// drops blobs. Results last until the next call. Frames must pass `check_layout`, and have the
/// mask's size if there is one.
///
/// A YUV pixel is judged at six bits a channel, by the colour in the middle of its cell.
class Segmenter {
 public:
  /// Pixels that are set in `hidden` count as `kUnknown`. An empty mask hides nothing.
  Segmenter(const ColorTable& table, const Mask& hidden, const SegmenterOptions& options);
  Segmenter(Segmenter&&) noexcept;
  Segmenter& operator=(Segmenter&&) noexcept;
  ~Segmenter();

  /// The frame's blobs, in the order of `BlobFinder::find` with any number of threads.
  std::span<const Blob> blobs(const ImageView& frame);

  /// The runs of the latest blobs, from the top row down and from left to right.
  std::span<const Run> runs();

  /// The class of one pixel, wanted or not, as `blobs` sees it.
  Label label_at(const ImageView& frame, int x, int y);

  /// `labels(i, j)` becomes the class, wanted or not, of the pixel
  /// `(i * step + step / 2, j * step + step / 2)`. Its size becomes the frame's divided by `step`,
  /// rounded down. A step of 1 gives the whole label image.
  void sample(const ImageView& frame, int step, LabelImage& labels);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
