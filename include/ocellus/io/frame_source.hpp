#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ocellus/core/function_ref.hpp"
#include "ocellus/io/image_buffer.hpp"
#include "ocellus/io/picture.hpp"

namespace ocellus {

struct Frame {
  ImageBuffer image;
  std::filesystem::path file;
  std::optional<std::int64_t> number;  ///< Its place, from 0, in a video or a raw file.
  double time = 0;                     ///< Seconds, which never go backwards within a source.

  /// `frames/a.jpg`, or `match.mp4#12`.
  [[nodiscard]] std::string name() const;
  /// The same without its folders.
  [[nodiscard]] std::string short_name() const;
};

struct SourceOptions {
  DecodeOptions decode;
  /// The layout of frames with no header, which every file then holds. `-` is standard input.
  std::optional<ImageView> raw;
  /// Frames a second, for pictures and raw frames, which carry no time.
  double rate = 30;
  /// Passes over a picture that cannot be read, and over damage in a video, with a note.
  bool keep_going = false;
  /// How many pictures are decoded on other threads before they are asked for.
  int read_ahead = 0;
  /// Told, on the caller's thread, whatever is worth knowing but stops nothing.
  std::function<void(const Problem&)> on_note = [](const Problem&) {};
};

/// Reads `WxH:FORMAT[:STRIDE]` as a layout with no data.
[[nodiscard]] Result<ImageView> parse_raw_layout(std::string_view text);

/// Whether `a` comes before `b` as people count: `frame2` before `Frame10`.
[[nodiscard]] bool natural_less(std::string_view a, std::string_view b);

/// The frames of pictures, folders of pictures, videos and raw files, in order and one at a time.
class FrameSource {
 public:
  /// Lists the folders, and refuses a path that does not exist. Nothing is decoded yet.
  [[nodiscard]] static Result<FrameSource> open(std::span<const std::filesystem::path> paths,
                                                SourceOptions options);
  /// The frames that `next` gives, until it gives nothing. Their times count from 0.
  [[nodiscard]] static FrameSource of(std::function<std::optional<Frame>()> next);
  FrameSource(FrameSource&&) noexcept;
  FrameSource& operator=(FrameSource&&) noexcept;
  ~FrameSource();

  /// The next frame, or nothing after the last. A source with no frame at all is a problem.
  [[nodiscard]] Result<std::optional<Frame>> next();

  /// Takes back a frame that is done with, so that its memory serves for another.
  void recycle(Frame frame);

  /// Visits each of the remaining frames, until the source or `visit` meets a problem.
  [[nodiscard]] Result<> for_each(FunctionRef<Result<>(const Frame&)> visit);

  /// Every file that frames come from.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

  /// How many frames there are, if all are pictures.
  [[nodiscard]] std::optional<std::size_t> count() const;

 private:
  struct State;
  explicit FrameSource(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
