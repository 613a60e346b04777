#include "descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace ocellus {

std::string last_system_error() { return std::generic_category().message(errno); }

tl::unexpected<Problem> cannot_read(const std::filesystem::path& path) {
  const std::string cause = last_system_error();
  return fail("cannot_read", "cannot read {}: {}", path.string(), cause);
}

Descriptor::~Descriptor() {
  if (is_open()) ::close(number_);
}

Result<Descriptor> Descriptor::open_to_read(const std::filesystem::path& path) {
  Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) return cannot_read(path);
  return file;
}

std::ptrdiff_t Descriptor::read_some(std::span<std::byte> buffer) const {
  for (;;) {
    const std::ptrdiff_t count = ::read(number_, buffer.data(), buffer.size());
    if (count >= 0 || errno != EINTR) return count;
  }
}

std::ptrdiff_t Descriptor::read(std::span<std::byte> buffer) const {
  std::ptrdiff_t filled = 0;
  while (filled < std::ssize(buffer)) {
    const std::ptrdiff_t count = read_some(buffer.subspan(filled));
    if (count < 0) return count;
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

bool Descriptor::write(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const std::ptrdiff_t count = ::write(number_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes = bytes.subspan(count);
  }
  return true;
}

}  // namespace ocellus
