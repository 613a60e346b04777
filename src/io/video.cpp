#include <deque>

#include "child_process.hpp"
#include "clip.hpp"
#include "codec.hpp"
#include "ffmpeg_log.hpp"
#include "ocellus/formats/text.hpp"
#include "ocellus/io/files.hpp"

namespace ocellus {
namespace {

namespace fs = std::filesystem;

/// Containers only. ffmpeg would also follow a playlist to other files, and draw a text file.
constexpr const char* kContainers =
    "mov,avi,matroska,mpeg,mpegts,mpegvideo,m4v,h264,hevc,mjpeg,jpeg_pipe,yuv4mpegpipe,flv,asf,ogg,"
    "ivf,nut,gif";

/// Converts by each frame's own colour matrix and range, and logs its time in microseconds. Then it
/// spaces the frames a second apart, as the output complains of two within one of its ticks.
constexpr const char* kFilters =
    "scale=in_color_matrix=auto:in_range=auto,format=rgb24,settb=AVTB,showinfo=checksum=0,"
    "settb=1,setpts=N";

std::vector<std::string> decoding_command(const fs::path& path) {
  // clang-format off
  return {"ffmpeg", "-nostdin", "-hide_banner", "-nostats", "-loglevel", "repeat+level+info",
          "-protocol_whitelist", "file", "-format_whitelist", kContainers,
          "-max_pixels", std::to_string(kMaxImagePixels),
          // One thread keeps the log in order, and conceals damage in the same way every time.
          "-threads", "1",
          "-i", "file:" + path.string(),
          "-map", "0:V:0",
          "-vf", kFilters, "-enc_time_base", "1:1",
          // No frame is dropped or repeated. ffmpeg before 5.1 knows this option by no other name.
          "-vsync", "passthrough",
          "-f", "rawvideo", "pipe:1"};
  // clang-format on
}

/// ffmpeg says nothing of an AVI file that is cut between two frames. Its header gives its length.
bool is_short_avi(const fs::path& path) {
  const std::string head = read_head(path, 8).value_or("");
  std::error_code ignored;
  const std::uint32_t length = little_endian(head, 4, 4);
  return head.starts_with("RIFF") && length != UINT32_MAX && fs::file_size(path, ignored) < length;
}

class VideoClip final : public Clip {
 public:
  VideoClip(fs::path path, std::unique_ptr<ChildProcess> ffmpeg, const SourceOptions& options)
      : path_(std::move(path)), ffmpeg_(std::move(ffmpeg)), options_(options) {}

  Result<std::optional<Frame>> next() override {
    while (ffmpeg_) {
      const std::optional<ffmpeg::Event> event = next_event();
      if (!event) return finish();
      if (const auto* stamp = std::get_if<ffmpeg::Stamp>(&*event)) {
        // A complaint waits for the next frame, or the end, which tells what it was about.
        if (complaint_ && !damage_reported_) {
          events_.push_front(*event);
          return damaged(*complaint_);
        }
        return read_frame(*stamp);
      }
      if (const auto* complaint = std::get_if<ffmpeg::Complaint>(&*event)) {
        if (!complaint_) complaint_ = complaint->text;
      } else {
        options_.on_note(
            {"rotated", fmt::format("{} was turned by {} degrees counter-clockwise, as "
                                    "the file asks",
                                    path_.string(), std::get<ffmpeg::Rotation>(*event).degrees)});
      }
    }
    return std::nullopt;
  }

 private:
  std::optional<ffmpeg::Event> next_event() {
    do {
      std::size_t start = 0;
      for (std::size_t end = 0; (end = log_.find('\n', start)) != log_.npos; start = end + 1) {
        auto event = ffmpeg::parse_log_line(std::string_view(log_).substr(start, end - start));
        if (event) events_.push_back(*std::move(event));
      }
      log_.erase(0, start);
    } while (events_.empty() && ffmpeg_->read_log(log_));
    if (events_.empty()) return std::nullopt;
    ffmpeg::Event event = std::move(events_.front());
    events_.pop_front();
    return event;
  }

  Result<> check_size(Size size) {
    if (frames_ == 0) size_ = size;
    if (size == size_) return check_picture_size(size, path_.string());
    return fail("size_mismatch", "{} changes from {}x{} to {}x{} at frame {}", path_.string(),
                size_.width, size_.height, size.width, size.height, frames_);
  }

  Result<std::optional<Frame>> read_frame(const ffmpeg::Stamp& stamp) {
    if (const auto fits = check_size(stamp.size); !fits) {
      ffmpeg_.reset();
      return fail(fits.error());
    }
    ImageBuffer image = ImageBuffer::rgb(size_);
    if (ffmpeg_->read(std::as_writable_bytes(image.bytes()), log_) < image.bytes().size()) {
      return finish();
    }
    const std::int64_t number = frames_++;
    return Frame{std::move(image), path_, number,
                 stamp.time.value_or(static_cast<double>(number) / options_.rate)};
  }

  Result<std::optional<Frame>> finish() {
    const bool succeeded = std::exchange(ffmpeg_, nullptr)->finish();
    if (frames_ == 0) {
      return fail("bad_source",
                  "{} is not a JPEG, PNG, BMP or PPM picture, nor a video that can be played "
                  "(ffmpeg: {}). Frames with no header need --raw",
                  path_.string(), complaint_.value_or("it has no frames"));
    }
    if (!succeeded) return damaged(complaint_.value_or("ffmpeg stopped early"));
    if (damage_reported_) return std::nullopt;
    if (complaint_) return damaged(*complaint_);
    if (is_short_avi(path_)) return damaged(kCutShort);
    return std::nullopt;
  }

  tl::unexpected<Problem> damaged(std::string_view cause) {
    damage_reported_ = true;
    return fail("damaged_video", "{} is damaged or truncated, as found after {} ({}){}",
                path_.string(), counted(frames_, "frame"), cause,
                options_.keep_going ? "" : ". --keep-going uses what can be read");
  }

  fs::path path_;
  std::unique_ptr<ChildProcess> ffmpeg_;
  const SourceOptions& options_;
  std::string log_;
  std::deque<ffmpeg::Event> events_;
  std::optional<std::string> complaint_;  ///< The first.
  bool damage_reported_ = false;
  std::int64_t frames_ = 0;
  Size size_;
};

}  // namespace

Result<std::unique_ptr<Clip>> open_video(const fs::path& path, const SourceOptions& options) {
  auto ffmpeg = ChildProcess::start(decoding_command(path));
  if (!ffmpeg) {
    return fail(
        "no_ffmpeg",
        "{} is not a JPEG, PNG, BMP or PPM picture. Video needs ffmpeg, which did not start "
        "({}); try: sudo apt install ffmpeg",
        path.string(), ffmpeg.error().message);
  }
  return std::make_unique<VideoClip>(path, std::move(*ffmpeg), options);
}

}  // namespace ocellus
