#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <utility>

#include "ocellus/core/result.hpp"

namespace ocellus {

/// The system's words for why its latest call on this thread failed.
[[nodiscard]] std::string last_system_error();

/// Owns an open file or one end of a pipe.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] static Result<Descriptor> open_to_read(const std::filesystem::path& path);

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }

  /// Waits for at least one byte. Returns how many came: 0 at the end, and -1 on an error.
  [[nodiscard]] std::ptrdiff_t read_some(std::span<std::byte> buffer) const;

  /// The same, but it stops short of filling the buffer only at the end.
  [[nodiscard]] std::ptrdiff_t read(std::span<std::byte> buffer) const;

  [[nodiscard]] bool write(std::span<const std::byte> bytes) const;

 private:
  int number_ = -1;
};

/// The problem of a read that has just failed.
[[nodiscard]] tl::unexpected<Problem> cannot_read(const std::filesystem::path& path);

}  // namespace ocellus
