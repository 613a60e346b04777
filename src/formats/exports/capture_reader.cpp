#include "ocellus/formats/capture_reader.hpp"

#include <yaml-cpp/binary.h>

#include <algorithm>

#include "ocellus/embedded/framing.hpp"
#include "sensor_json.hpp"

namespace ocellus {
namespace {

constexpr std::size_t kLongestLine = 4096;

std::optional<std::string_view> after(std::string_view mark, std::string_view line) {
  const std::size_t at = line.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  return line.substr(at + mark.size());
}

}  // namespace

std::vector<Result<CapturedFrame>> CaptureReader::feed(std::string_view bytes) {
  std::vector<Result<CapturedFrame>> frames;
  for (const char byte : bytes) {
    if (byte == '\n' || byte == '\r') {
      line_.erase(line_.find_last_not_of(' ') + 1);
      if (auto frame = take_line(line_)) frames.push_back(*std::move(frame));
      line_.clear();
    } else if (byte >= ' ' && byte <= '~' && line_.size() < kLongestLine) {
      line_ += byte;
    }
  }
  return frames;
}

std::optional<Result<CapturedFrame>> CaptureReader::take_line(std::string_view line) {
  if (const auto head = after("@ocellus frame ", line)) {
    head_ = *head;
    pixels_.clear();
  } else if (const auto data = after("@ocellus data ", line)) {
    const std::vector<std::uint8_t> bytes = YAML::DecodeBase64(std::string(*data));
    if (head_ && std::ssize(pixels_) < 3 * kMaxImagePixels) {
      pixels_.insert(pixels_.end(), bytes.begin(), bytes.end());
    }
  } else if (const auto checksum = after("@ocellus end ", line)) {
    if (!head_) return std::nullopt;
    Result<CapturedFrame> frame = finish(*checksum);
    head_.reset();
    return frame;
  } else if (line.find(' ') != std::string_view::npos && !line.starts_with(">>>") &&
             !line.starts_with("Type \"help") && line.find("MicroPython v") == line.npos) {
    remark_ = line;
  }
  return std::nullopt;
}

Result<CapturedFrame> CaptureReader::finish(std::string_view checksum) const {
  const std::uint32_t of_head =
      embedded::checksum(reinterpret_cast<const std::uint8_t*>(head_->data()), head_->size());
  if (checksum != std::to_string(embedded::checksum(pixels_.data(), pixels_.size(), of_head))) {
    return fail("damaged_frame", "a frame was damaged on its way");
  }
  try {
    const Json json = parse_bounded(*head_);
    const JsonEntry head(json, "");
    constexpr Names<PixelFormat, 2> kFormats{
        {{"rgb565", PixelFormat::kRgb565}, {"rgb", PixelFormat::kRgb}}};
    ImageView image{pixels_.data(), head["size"].frame_size(), 0, head["format"].choice(kFormats)};
    image.stride = packed_stride(image.format, image.size.width);
    head["size"].require(pixels_.size() == frame_bytes(image.format, image.size, image.stride),
                         "does not agree with the number of its bytes");
    return CapturedFrame{to_rgb(image), sensor_json(read_sensor(head["sensor"])).dump(2) + '\n'};
  } catch (const JsonMistake& mistake) {
    return fail("damaged_frame", "a frame's {}", mistake.what());
  } catch (const Json::exception&) {
    return fail("damaged_frame", "a frame's settings are not JSON");
  }
}

}  // namespace ocellus
