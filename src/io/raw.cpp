#include <fcntl.h>
#include <unistd.h>

#include <charconv>

#include "clip.hpp"
#include "descriptor.hpp"
#include "ocellus/formats/text.hpp"

namespace ocellus {
namespace {

namespace fs = std::filesystem;

/// Takes what comes before the first of `separators` off `text`, and the separator too.
std::string_view take_part(std::string_view& text, std::string_view separators) {
  const std::string_view part = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

std::optional<int> whole_number(std::string_view text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::size_t frame_bytes(const ImageView& layout) {
  return frame_bytes(layout.format, layout.size, layout.stride);
}

tl::unexpected<Problem> ends_within_frame(const fs::path& path, const ImageView& layout,
                                          std::size_t bytes) {
  const std::size_t each = frame_bytes(layout);
  return fail("truncated",
              "{} holds {} of {}x{} {} ({} bytes each) and {} over. It was cut short, or --raw is "
              "wrong",
              path == "-" ? "standard input" : path.string(), counted(bytes / each, "frame"),
              layout.size.width, layout.size.height, name_of(layout.format), each,
              counted(bytes % each, "byte"));
}

class RawClip final : public Clip {
 public:
  RawClip(fs::path path, Descriptor file, const SourceOptions& options)
      : path_(std::move(path)),
        file_(std::move(file)),
        layout_(*options.raw),
        rate_(options.rate) {}

  Result<std::optional<Frame>> next() override {
    if (ended_) return std::nullopt;
    ImageBuffer image(layout_);
    const std::ptrdiff_t count = file_.read(std::as_writable_bytes(image.bytes()));
    ended_ = count < std::ssize(image.bytes());
    if (count < 0) return cannot_read(path_);
    if (count == 0) return std::nullopt;
    if (ended_) return ends_within_frame(path_, layout_, frames_ * frame_bytes(layout_) + count);
    const std::int64_t number = frames_++;
    return Frame{std::move(image), path_, number, static_cast<double>(number) / rate_};
  }

 private:
  fs::path path_;
  Descriptor file_;
  ImageView layout_;
  double rate_;
  std::int64_t frames_ = 0;
  bool ended_ = false;
};

}  // namespace

Result<ImageView> parse_raw_layout(std::string_view text) {
  std::string_view rest = text;
  const auto width = whole_number(take_part(rest, "xX"));
  const auto height = whole_number(take_part(rest, ":"));
  const std::string_view format_name = take_part(rest, ":");
  const auto stride = whole_number(rest);
  if (!width || !height || format_name.empty() || (!rest.empty() && !stride)) {
    return fail("bad_layout", "'{}' should be WxH:FORMAT or WxH:FORMAT:STRIDE, as in 640x480:yuyv",
                text);
  }
  const auto format = parse_pixel_format(format_name);
  if (!format) {
    std::string known;
    for (int i = 0; i <= static_cast<int>(PixelFormat::kGbrg); ++i) {
      known += fmt::format(" {}", name_of(static_cast<PixelFormat>(i)));
    }
    return fail("bad_layout", "'{}' is not a pixel format. These are:{}", format_name, known);
  }
  const ImageView layout{.size = {*width, *height},
                         .stride = stride ? *stride : packed_stride(*format, *width),
                         .format = *format};
  return check_layout(layout.format, layout.size, layout.stride).map([&] { return layout; });
}

Result<std::unique_ptr<Clip>> open_raw(const fs::path& path, const SourceOptions& options) {
  auto file = path == "-" ? Descriptor(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0))
                          : Descriptor::open_to_read(path);
  if (!file) return fail(file.error());
  // A wrong layout makes every frame nonsense, so a file's length is checked before the first.
  std::error_code no_size;
  const std::uintmax_t bytes = fs::file_size(path, no_size);
  if (!no_size && path != "-" && !options.keep_going && bytes % frame_bytes(*options.raw) != 0) {
    return ends_within_frame(path, *options.raw, bytes);
  }
  return std::make_unique<RawClip>(path, std::move(*file), options);
}

}  // namespace ocellus
