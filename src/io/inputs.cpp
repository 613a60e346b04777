#include "inputs.hpp"

#include <algorithm>

#include "ocellus/formats/text.hpp"
#include "ocellus/io/files.hpp"

namespace ocellus {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kHeadBytes = 32;

bool has_extension(const fs::path& path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, ascii_lower(path.extension().string())) > 0;
}

/// Content decides how a picture is decoded. The name only keeps a damaged one from going
/// unnoticed.
bool is_named_as_picture(const fs::path& path) {
  return has_extension(path, {".jpg", ".jpeg", ".png", ".bmp", ".ppm", ".pgm", ".pnm"});
}

bool is_named_as_other_media(const fs::path& path) {
  return has_extension(path, {".gif", ".heic", ".tif", ".tiff", ".webp", ".avi", ".h264", ".mjpeg",
                              ".mjpg", ".mkv", ".mov", ".mp4", ".webm", ".y4m"});
}

Result<bool> holds_picture(const fs::path& path) {
  // Motion JPEG with no container starts exactly as one picture does.
  if (has_extension(path, {".mjpeg", ".mjpg"})) return false;
  return read_head(path, kHeadBytes).map(is_picture);
}

Result<std::vector<fs::path>> visible_entries(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (!entry->path().filename().string().starts_with('.')) paths.push_back(entry->path());
  }
  if (error) return fail("cannot_read", "cannot list {}: {}", folder.string(), error.message());
  std::ranges::sort(paths, natural_less, &fs::path::native);
  return paths;
}

Result<> add_folder(const fs::path& folder, const SourceOptions& options,
                    std::vector<Input>& inputs) {
  const auto paths = visible_entries(folder);
  if (!paths) return fail(paths.error());
  const std::size_t before = inputs.size();
  for (const fs::path& path : *paths) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (fs::is_directory(status) || fs::is_other(status)) continue;
    if (is_named_as_picture(path) || holds_picture(path).value_or(false)) {
      inputs.push_back({path, Input::Kind::kPicture});
    } else if (is_named_as_other_media(path)) {
      options.on_note({"left_out", fmt::format("{} was left out: only JPEG, PNG, BMP and PPM "
                                               "pictures are read from a folder",
                                               path.string())});
    }
  }
  if (inputs.size() > before) return {};
  return fail("no_frames", "{} holds no JPEG, PNG, BMP or PPM picture (folders in it are not read)",
              folder.string());
}

Result<> add_path(const fs::path& path, const SourceOptions& options, std::vector<Input>& inputs) {
  const std::string name = path.string();
  std::error_code error;
  const fs::file_status status =
      path == "-" ? fs::file_status(fs::file_type::fifo) : fs::status(path, error);
  if (error) return fail("cannot_read", "cannot read {}: {}", name, error.message());

  if (options.raw) {
    if (fs::is_directory(status)) {
      return fail("bad_source", "{} is a folder, but --raw reads files: name them", name);
    }
    inputs.push_back({path, Input::Kind::kRaw});
    return {};
  }
  if (fs::is_directory(status)) return add_folder(path, options, inputs);
  if (!fs::is_regular_file(status)) {
    return fail("bad_source", "{} is a pipe or a device, which needs --raw WxH:FORMAT", name);
  }
  return holds_picture(path).map([&](bool picture) {
    inputs.push_back(
        {path, picture || fs::is_empty(path, error) ? Input::Kind::kPicture : Input::Kind::kVideo});
  });
}

/// Takes one letter, or one whole number, off `text`, as something that sorts as it should.
std::pair<std::size_t, std::string> take_token(std::string_view& text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  std::string_view token = text.substr(0, std::max<std::size_t>(digits, 1));
  text.remove_prefix(token.size());
  if (digits == 0) {
    // Punctuation, then numbers from the shortest, then letters.
    const bool is_punctuation = static_cast<unsigned char>(token[0]) < '0';
    return {is_punctuation ? 0 : std::string::npos, ascii_lower(std::string(token))};
  }
  token.remove_prefix(std::min(token.find_first_not_of('0'), digits - 1));
  return {token.size(), std::string(token)};
}

}  // namespace

bool natural_less(std::string_view a, std::string_view b) {
  std::string_view left = a;
  std::string_view right = b;
  while (!left.empty() && !right.empty()) {
    const auto order = take_token(left) <=> take_token(right);
    if (order != 0) return order < 0;
  }
  return left.empty() && right.empty() ? a < b : left.empty();
}

Result<std::vector<Input>> list_inputs(std::span<const fs::path> paths,
                                       const SourceOptions& options) {
  std::vector<Input> inputs;
  for (const fs::path& path : paths) {
    if (const auto added = add_path(path, options, inputs); !added) return fail(added.error());
  }
  return inputs;
}

}  // namespace ocellus
