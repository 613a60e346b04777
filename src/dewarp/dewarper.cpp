#include "ocellus/dewarp/dewarper.hpp"

#include <algorithm>

#include "kernel.hpp"
#include "ocellus/core/pixel_rows.hpp"

namespace ocellus {
namespace {

/// Less work than this takes no longer than waking a thread.
constexpr int kPixelsPerTask = 64 << 10;

/// Calls `work(first, count)` on parts of `count` items of `pixels_each`.
template <class Work>
void share_out(Executor& executor, int count, int pixels_each, const Work& work) {
  const int worthwhile = std::max(1, count * pixels_each / kPixelsPerTask);
  const int tasks = executor.threads() > 1 ? std::min(worthwhile, 4 * executor.threads()) : 1;
  if (tasks == 1) return work(0, count);
  executor.for_each(tasks, [&](int task) {
    const int first = count * task / tasks;
    work(first, count * (task + 1) / tasks - first);
  });
}

PixelMap settled(PixelMap map, Size frame) {
  for (SourcePoint& point : map.values()) point = dewarp::settled(point, frame);
  return map;
}

}  // namespace

struct Dewarper::State {
  State(Size frame_size, PixelMap points, const DewarpOptions& chosen)
      : source(frame_size),
        options(chosen),
        map(settled(std::move(points), source)),
        tiling(map, source) {}

  [[nodiscard]] Result<> check(const ImageView& frame) const {
    if (frame.size == source) return check_layout(frame.format, frame.size, frame.stride);
    return fail("wrong_size",
                "the frame is {}x{}, but the optics are for {}x{}; set the camera to that size, or "
                "calibrate again",
                frame.size.width, frame.size.height, source.width, source.height);
  }

  /// The frame in `format`. If that is not its own, it is RGB or BGR.
  ImageView in_format(const ImageView& frame, PixelFormat format) {
    if (frame.format == format) return frame;
    if (decoded.empty()) decoded.reset(source);
    share_out(*options.executor, source.height, source.width, [&](int first, int count) {
      rows::visit(frame.format, [&]<class Row>(std::type_identity<Row>) {
        const YuvDecoder decode(frame.range);
        const int width = source.width;
        const bool swaps = format == PixelFormat::kBgr;
        for (int y = first; y < first + count; ++y) {
          const Row row(frame, y);
          Rgb* const out = decoded.row(y);
          for (int x = 0; x < width; ++x) {
            const Rgb color = decode(row[x]);
            out[x] = swaps ? Rgb{color.b, color.g, color.r} : color;
          }
        }
      });
    });
    ImageView view = view_of(decoded);
    view.format = format;
    return view;
  }

  void fill(const ImageView& frame, std::uint8_t* picture, std::ptrdiff_t stride) const {
    const dewarp::Job job{&map, &tiling, frame, picture, stride};
    const std::span strips(tiling.strips);
    share_out(*options.executor, static_cast<int>(strips.size()),
              dewarp::Strip::kTiles * dewarp::kTilePixels,
              [&](int first, int count) { job.fill(strips.subspan(first, count)); });
  }

  Size source;
  DewarpOptions options;
  PixelMap map;
  dewarp::Tiling tiling;
  RgbImage decoded;
};

Dewarper::Dewarper(Size source, PixelMap map, const DewarpOptions& options)
    : state_(std::make_unique<State>(source, std::move(map), options)) {}
Dewarper::Dewarper(Dewarper&&) noexcept = default;
Dewarper& Dewarper::operator=(Dewarper&&) noexcept = default;
Dewarper::~Dewarper() = default;

const PixelMap& Dewarper::map() const { return state_->map; }

PixelFormat Dewarper::format_for(PixelFormat frame) const {
  if (frame == PixelFormat::kGray || packed_stride(frame, 1) >= 3) return frame;
  return state_->options.decoded == PixelFormat::kBgr ? PixelFormat::kBgr : PixelFormat::kRgb;
}

Result<> Dewarper::warp(const ImageView& frame, std::uint8_t* picture, std::ptrdiff_t stride) {
  const PixelFormat format = format_for(frame.format);
  return state_->check(frame)
      .and_then([&] { return check_layout(format, size(), stride); })
      .map([&] { state_->fill(state_->in_format(frame, format), picture, stride); });
}

Result<RgbImage> Dewarper::rgb(const ImageView& frame) {
  return state_->check(frame).map([&] {
    RgbImage picture(size());
    state_->fill(state_->in_format(frame, PixelFormat::kRgb),
                 reinterpret_cast<std::uint8_t*>(picture.row(0)), view_of(picture).stride);
    return picture;
  });
}

}  // namespace ocellus
