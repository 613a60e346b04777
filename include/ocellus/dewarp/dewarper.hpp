#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "ocellus/core/executor.hpp"
#include "ocellus/core/image.hpp"

namespace ocellus {

/// A place in a frame. One that is outside it, as by default, gives black.
struct SourcePoint {
  float x = -1;
  float y = -1;
};

/// Where each pixel of a picture comes from. `views.hpp` makes the usual ones.
using PixelMap = Plane<SourcePoint>;

struct DewarpOptions {
  /// What YUV, RGB565 and Bayer frames come out as: `kRgb` or `kBgr`.
  PixelFormat decoded = PixelFormat::kRgb;
  Executor* executor = &serial_executor();
};

/// Resamples frames through a fixed map, bilinearly, in steps of 1/32 pixel. Every processor gives
/// the same bytes. Once warm it allocates nothing.
class Dewarper {
 public:
  /// `source` is the size of the frames.
  Dewarper(Size source, PixelMap map, const DewarpOptions& options = {});
  Dewarper(Dewarper&&) noexcept;
  Dewarper& operator=(Dewarper&&) noexcept;
  ~Dewarper();

  /// As it is applied: what lay in the frame's outermost half pixel has been moved onto it.
  [[nodiscard]] const PixelMap& map() const;
  [[nodiscard]] Size size() const { return map().size(); }

  /// Grey frames and those of three or four channels keep their format.
  [[nodiscard]] PixelFormat format_for(PixelFormat frame) const;

  /// Fills a picture of `size()` in `format_for(frame.format)`, whose rows are `stride` bytes
  /// apart. Refuses a frame of the wrong size.
  [[nodiscard]] Result<> warp(const ImageView& frame, std::uint8_t* picture, std::ptrdiff_t stride);

  /// The same as a new picture, in RGB whatever the frame.
  [[nodiscard]] Result<RgbImage> rgb(const ImageView& frame);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
