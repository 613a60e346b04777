#include "ocellus/io/video_file.hpp"

#include <unistd.h>

#include <array>

#include "child_process.hpp"
#include "ocellus/formats/text.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/picture.hpp"

namespace ocellus {
namespace {

namespace fs = std::filesystem;

/// All that ffmpeg writes to its standard output.
Result<std::string> output_of(std::vector<std::string> command) {
  const auto ffmpeg = ChildProcess::start(std::move(command));
  if (!ffmpeg) {
    return fail("no_ffmpeg",
                "video needs ffmpeg, which did not start ({}); try: sudo apt install "
                "ffmpeg",
                ffmpeg.error().message);
  }
  std::string output;
  std::string log;
  std::array<char, 4096> part{};
  while (const std::size_t count = (*ffmpeg)->read(std::as_writable_bytes(std::span(part)), log)) {
    output.append(part.data(), count);
  }
  while ((*ffmpeg)->read_log(log)) continue;
  if (!(*ffmpeg)->finish()) {
    return fail("cannot_write", "ffmpeg failed: {}", log.substr(0, log.find('\n')));
  }
  return output;
}

std::vector<std::string> encoding_command(const fs::path& jpegs, double rate) {
  // clang-format off
  return {"ffmpeg", "-nostdin", "-loglevel", "error",
          "-f", "mjpeg", "-framerate", fmt::format("{}", rate), "-i", "file:" + jpegs.string(),
          // What every player can show needs even sides.
          "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p",
          // A pipe cannot be wound back to write an index.
          "-movflags", "frag_keyframe+empty_moov", "-f", "mp4", "pipe:1"};
  // clang-format on
}

}  // namespace

Result<VideoFile> VideoFile::create(const fs::path& path, double rate) {
  if (ascii_lower(path.extension().string()) != ".mp4") {
    return fail("usage", "{} should end in .mp4", path.string());
  }
  return check_writable(path)
      .and_then([] { return output_of({"ffmpeg", "-version"}); })
      .map([&](const std::string&) { return VideoFile(path, rate); });
}

void VideoFile::add(const RgbImage& frame) {
  constexpr int kQuality = 92;
  if (!jpegs_) return;
  const Result<std::string> jpeg = encode_jpeg(frame, kQuality);
  if (jpeg) {
    *jpegs_ += *jpeg;
  } else {
    jpegs_ = jpeg;
  }
}

Result<> VideoFile::save() const {
  if (!jpegs_) return fail(about(path_.string(), jpegs_.error()));
  if (jpegs_->empty()) return fail("no_frames", "there was nothing to film for {}", path_.string());
  const fs::path draft =
      destination_of(path_).replace_filename(fmt::format(".ocellus-{}.mjpeg", ::getpid()));
  const Result<std::string> video = write_file(draft, *jpegs_).and_then([&] {
    return output_of(encoding_command(draft, rate_));
  });
  std::error_code ignored;
  fs::remove(draft, ignored);
  if (!video) return fail(about(path_.string(), video.error()));
  return write_file(path_, *video);
}

}  // namespace ocellus
