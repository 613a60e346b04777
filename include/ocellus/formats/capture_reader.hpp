#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ocellus/core/image.hpp"
#include "ocellus/core/result.hpp"

namespace ocellus {

struct CapturedFrame {
  RgbImage image;
  std::string sensor_json;  ///< The text of a `sensor.json`.
};

/// Finds the frames in what the capture script prints. Other text, and a frame whose start was
/// missed, are passed over.
class CaptureReader {
 public:
  /// The frames that end within these bytes. A damaged one is a problem.
  [[nodiscard]] std::vector<Result<CapturedFrame>> feed(std::string_view bytes);

  /// The latest line that was no part of a frame, such as the script's error.
  [[nodiscard]] const std::string& last_remark() const { return remark_; }

 private:
  [[nodiscard]] std::optional<Result<CapturedFrame>> take_line(std::string_view line);
  [[nodiscard]] Result<CapturedFrame> finish(std::string_view checksum) const;

  std::string line_;
  std::optional<std::string> head_;
  std::vector<std::uint8_t> pixels_;
  std::string remark_;
};

}  // namespace ocellus
