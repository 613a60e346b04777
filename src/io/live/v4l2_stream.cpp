#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>

#include <array>
#include <cmath>
#include <tuple>

#include "driver.hpp"
#include "mjpeg.hpp"
#include "v4l2_device.hpp"

namespace ocellus {
namespace {

constexpr v4l2_buf_type kCapture = V4L2_BUF_TYPE_VIDEO_CAPTURE;
constexpr unsigned kBuffers = 4;

struct Format {
  std::uint32_t code;
  std::optional<PixelFormat> pixels;  ///< Nothing for JPEG.

  [[nodiscard]] std::string_view name() const { return pixels ? name_of(*pixels) : "mjpeg"; }
};

/// The best first. JPEG costs time and smears colours, so it is taken only to reach a size or rate.
constexpr auto kFormats = std::to_array<Format>({{V4L2_PIX_FMT_YUYV, PixelFormat::kYuyv},
                                                 {V4L2_PIX_FMT_UYVY, PixelFormat::kUyvy},
                                                 {V4L2_PIX_FMT_NV12, PixelFormat::kNv12},
                                                 {V4L2_PIX_FMT_YUV420, PixelFormat::kI420},
                                                 {V4L2_PIX_FMT_RGB24, PixelFormat::kRgb},
                                                 {V4L2_PIX_FMT_BGR24, PixelFormat::kBgr},
                                                 {V4L2_PIX_FMT_MJPEG, std::nullopt},
                                                 {V4L2_PIX_FMT_JPEG, std::nullopt}});

std::string fourcc_text(std::uint32_t code) {
  std::string text;
  for (; code != 0; code >>= 8U) text += static_cast<char>(code & 0x7FU);
  return text;
}

tl::unexpected<Problem> lost() {
  const int cause = errno;
  const std::string words = last_system_error();
  if (cause == ENOENT || cause == ENODEV || cause == ENXIO) {
    return fail("source_lost", "the camera is not plugged in");
  }
  if (cause == EBUSY) return fail("source_lost", "another program is using the camera");
  if (cause == EACCES) return fail("source_lost", "{}; join the group 'video'", words);
  if (cause == ENOSPC) {
    return fail("source_lost", "USB has no room for its frames; use mjpeg, or another port");
  }
  return fail("source_lost", "{}", words);
}

/// What a driver made of a request.
struct Grant {
  const Format* format = nullptr;
  v4l2_pix_format pixels{};
  double rate = 0;  ///< 0 if the driver does not say.

  [[nodiscard]] Size size() const {
    return {static_cast<int>(pixels.width), static_cast<int>(pixels.height)};
  }

  [[nodiscard]] ImageView layout() const {
    const PixelFormat kind = format->pixels.value_or(PixelFormat::kRgb);
    const bool stated = format->pixels && pixels.bytesperline != 0;
    const bool full = pixels.quantization == V4L2_QUANTIZATION_DEFAULT
                          ? pixels.colorspace == V4L2_COLORSPACE_JPEG
                          : pixels.quantization == V4L2_QUANTIZATION_FULL_RANGE;
    return {.size = size(),
            .stride = stated ? pixels.bytesperline : packed_stride(kind, size().width),
            .format = kind,
            .range = full ? YuvRange::kFull : YuvRange::kLimited};
  }
};

struct Unmap {
  std::size_t length = 0;
  void operator()(std::uint8_t* start) const { ::munmap(start, length); }
};
using Mapping = std::unique_ptr<std::uint8_t, Unmap>;

class V4l2Stream final : public Stream {
 public:
  explicit V4l2Stream(const std::string& path) : path_(path), device_(path) {}

  Result<> start(const CameraMode& mode) {
    if (!device_.is_open()) return lost();
    return check_captures().and_then([&] { return negotiate(mode); }).and_then([&] {
      return stream();
    });
  }

  Result<bool> grab(Frame& frame, double seconds, FrameCounts& counts) override {
    pollfd watched{.fd = device_.number(), .events = POLLIN};
    const int ready = ::poll(&watched, 1, static_cast<int>(1000 * seconds));
    if (ready < 0 && errno != EINTR) return lost();
    if (ready <= 0) return false;

    filled_.clear();
    for (v4l2_buffer buffer = blank_buffer(0);
         filled_.size() < mappings_.size() && device_.ask(VIDIOC_DQBUF, buffer);
         buffer = blank_buffer(0)) {
      counts.dropped += gaps_.before(buffer.sequence);
      filled_.push_back(buffer);
    }
    if (filled_.empty()) {
      if (errno != EAGAIN) return lost();
      if ((watched.revents & POLLIN) == 0) return fail("source_lost", "the stream has stopped");
    }

    // A driver with every buffer full throws away what comes next, so even its last frame is old.
    const bool stale = filled_.size() == mappings_.size() && mappings_.size() > 1;
    bool taken = false;
    std::ranges::reverse(filled_);
    for (const v4l2_buffer& buffer : filled_) {
      if (taken || stale) {
        ++counts.skipped;
      } else {
        taken = take(buffer, frame);
        counts.damaged += taken ? 0 : 1;
      }
      if (!enqueue(buffer.index)) return lost();
    }
    return taken;
  }

  [[nodiscard]] SensorSettings mode() const override {
    return mode_settings("v4l2", grant_.format->name(), grant_.size(), grant_.rate);
  }

  Controls* controls() override {
    if (!controls_) controls_ = open_v4l2_controls(path_);
    return controls_.get();
  }

 private:
  static v4l2_buffer blank_buffer(unsigned index) {
    return {.index = index, .type = kCapture, .memory = V4L2_MEMORY_MMAP};
  }

  Result<> check_captures() {
    v4l2_capability found{};
    if (!device_.ask(VIDIOC_QUERYCAP, found)) {
      return errno == ENOTTY ? fail("bad_camera", "this is no V4L2 device") : lost();
    }
    // `capabilities` covers all of a camera's nodes together.
    const bool by_node = (found.capabilities & V4L2_CAP_DEVICE_CAPS) != 0;
    const std::uint32_t can = by_node ? found.device_caps : found.capabilities;
    extended_ = (can & V4L2_CAP_EXT_PIX_FORMAT) != 0;
    if ((can & (V4L2_CAP_VIDEO_CAPTURE_MPLANE | V4L2_CAP_IO_MC)) != 0) {
      return fail("bad_camera",
                  "this device is one part of a camera's pipeline. Use gst:libcamerasrc on a "
                  "Raspberry Pi, or else 'gst:v4l2src device={}'",
                  path_);
    }
    if ((can & V4L2_CAP_VIDEO_CAPTURE) != 0 && (can & V4L2_CAP_STREAMING) != 0) return {};
    return fail("bad_camera",
                "this device streams no pictures. A webcam has two, of which the first does: see "
                "/dev/v4l/by-id/*-index0");
  }

  /// Drivers change what they cannot do, even the format, and still report success.
  Result<Grant> request(std::uint32_t code, Size size, double rate) {
    v4l2_format format{.type = kCapture};
    format.fmt.pix = {.width = static_cast<std::uint32_t>(size.width),
                      .height = static_cast<std::uint32_t>(size.height),
                      .pixelformat = code,
                      .field = V4L2_FIELD_NONE,
                      .priv = extended_ ? V4L2_PIX_FMT_PRIV_MAGIC : 0U};
    if (!device_.ask(VIDIOC_S_FMT, format)) return errno == EINVAL ? Result<Grant>{} : lost();
    Grant grant{.pixels = format.fmt.pix};
    if (!extended_) grant.pixels.quantization = V4L2_QUANTIZATION_DEFAULT;
    const auto* const known = std::ranges::find(kFormats, grant.pixels.pixelformat, &Format::code);
    if (known != kFormats.end()) grant.format = known;

    v4l2_streamparm timing{.type = kCapture};
    v4l2_fract& period = timing.parm.capture.timeperframe;
    period = {1000, static_cast<std::uint32_t>(std::lround(1000 * rate))};
    if ((device_.ask(VIDIOC_S_PARM, timing) || device_.ask(VIDIOC_G_PARM, timing)) &&
        period.numerator != 0) {
      grant.rate = static_cast<double>(period.denominator) / period.numerator;
    }
    return grant;
  }

  Result<> negotiate(const CameraMode& mode) {
    const Size size = mode.size.value_or(Size{640, 480});
    const double rate = mode.rate.value_or(30);
    const auto shortfall = [&](const Grant& grant) {
      constexpr double kNearly = 0.95;
      return std::tuple(
          std::abs(grant.size().width - size.width) + std::abs(grant.size().height - size.height),
          !mode.format.empty() && grant.format->name() != mode.format,
          grant.rate == 0 ? 0 : std::max(0.0, kNearly * rate - grant.rate), grant.format);
    };
    std::vector<std::string> offered;
    for (v4l2_fmtdesc offer{.type = kCapture}; device_.ask(VIDIOC_ENUM_FMT, offer); ++offer.index) {
      offered.push_back(fourcc_text(offer.pixelformat));
      if (std::ranges::count(kFormats, offer.pixelformat, &Format::code) == 0) continue;
      const Result<Grant> grant = request(offer.pixelformat, size, rate);
      if (!grant) return fail(grant.error());
      if (grant->format == nullptr) continue;
      if (grant_.format == nullptr || shortfall(*grant) < shortfall(grant_)) grant_ = *grant;
    }
    if (errno != EINVAL) return lost();
    if (grant_.format != nullptr) {
      const Result<Grant> last = request(grant_.format->code, size, rate);
      if (!last) return fail(last.error());
      grant_ = *last;
    }
    if (grant_.format == nullptr) {
      return fail("bad_camera",
                  "the camera gives only {}, and not YUYV, MJPEG, NV12 or RGB. A sensor that needs "
                  "an image processor works through gst:libcamerasrc or gst:nvarguscamerasrc",
                  fmt::join(offered, ", "));
    }
    const ImageView layout = grant_.layout();
    return check_layout(layout.format, layout.size, layout.stride).map_error([](Problem problem) {
      return Problem{"bad_camera", std::move(problem.message)};
    });
  }

  Result<> stream() {
    v4l2_requestbuffers buffers{.count = kBuffers, .type = kCapture, .memory = V4L2_MEMORY_MMAP};
    if (!device_.ask(VIDIOC_REQBUFS, buffers)) return lost();
    if (buffers.count == 0) return fail("source_lost", "the driver has no memory for frames");
    for (unsigned index = 0; index < buffers.count; ++index) {
      v4l2_buffer buffer = blank_buffer(index);
      if (!device_.ask(VIDIOC_QUERYBUF, buffer)) return lost();
      void* const start = ::mmap(nullptr, buffer.length, PROT_READ | PROT_WRITE, MAP_SHARED,
                                 device_.number(), buffer.m.offset);
      if (start == MAP_FAILED) return lost();
      mappings_.emplace_back(static_cast<std::uint8_t*>(start), Unmap{buffer.length});
      if (!enqueue(index)) return lost();
    }
    int type = kCapture;
    if (!device_.ask(VIDIOC_STREAMON, type)) return lost();
    return {};
  }

  bool enqueue(unsigned index) {
    v4l2_buffer buffer = blank_buffer(index);
    return device_.ask(VIDIOC_QBUF, buffer);
  }

  /// False for a damaged frame.
  bool take(const v4l2_buffer& buffer, Frame& frame) {
    if ((buffer.flags & V4L2_BUF_FLAG_ERROR) != 0) return false;
    const Mapping& mapping = mappings_.at(buffer.index);
    const std::span bytes(mapping.get(),
                          std::min<std::size_t>(buffer.bytesused, mapping.get_deleter().length));
    const bool monotonic =
        (buffer.flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) == V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
    const double stamp = static_cast<double>(buffer.timestamp.tv_sec) +
                         1e-6 * static_cast<double>(buffer.timestamp.tv_usec);
    frame.time = believable(monotonic ? std::optional(stamp) : std::nullopt);

    reshape(frame.image, grant_.layout());
    if (!grant_.format->pixels) return decoder_.decode(bytes, frame.image);
    const std::span<std::uint8_t> pixels = frame.image.bytes();
    if (bytes.size() < bytes_in_use(frame.image.view())) return false;
    std::memcpy(pixels.data(), bytes.data(), std::min(pixels.size(), bytes.size()));
    return true;
  }

  std::string path_;
  V4l2Device device_;  // Closing it ends the stream.
  bool extended_ = false;
  Grant grant_;
  std::vector<Mapping> mappings_;
  std::vector<v4l2_buffer> filled_;
  SequenceGaps gaps_;
  MjpegDecoder decoder_;
  std::unique_ptr<Controls> controls_;
};

}  // namespace

Result<> check_v4l2_format(std::string_view name) {
  if (std::ranges::count(kFormats, name, &Format::name) > 0) return {};
  return fail("bad_mode", "'{}' should be yuyv, uyvy, nv12, i420, rgb, bgr or mjpeg", name);
}

Result<std::unique_ptr<Stream>> open_v4l2(const std::string& path, const CameraMode& mode) {
  auto stream = std::make_unique<V4l2Stream>(path);
  if (const Result<> started = stream->start(mode); !started) return fail(started.error());
  return stream;
}

}  // namespace ocellus
