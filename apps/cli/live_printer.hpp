#pragma once

#include <cstdint>
#include <string>

#include "ocellus/core/result.hpp"

namespace ocellus::cli {

/// Prints results without ever waiting for their reader, who would hold up the robot. While
/// standard output is full, whole results are left out.
class LivePrinter {
 public:
  [[nodiscard]] Result<> print(std::string text);

  /// Gives the reader a second to take the rest of a result, and says how many were left out.
  [[nodiscard]] Result<> finish();

 private:
  [[nodiscard]] Result<> write_pending(int patience_ms);

  std::string pending_;
  bool begun_ = false;  // Some of `pending_` is out.
  std::int64_t left_out_ = 0;
};

}  // namespace ocellus::cli
