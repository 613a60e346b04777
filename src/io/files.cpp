#include "ocellus/io/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>

#include "descriptor.hpp"

namespace ocellus {
namespace {

namespace fs = std::filesystem;

tl::unexpected<Problem> cannot_write(const fs::path& path, std::string_view cause) {
  return fail("cannot_write", "cannot write {}: {}", path.string(), cause);
}

/// Hidden, so that one left behind by a power cut is not taken for a frame.
fs::path draft_beside(const fs::path& destination) {
  static std::atomic<unsigned> drafts = 0;
  return destination.parent_path() / fmt::format(".ocellus-{}-{}.tmp", ::getpid(), drafts++);
}

bool copy_permissions(const fs::path& from, const Descriptor& to) {
  struct stat status{};
  return ::stat(from.c_str(), &status) == 0 && ::fchmod(to.number(), status.st_mode) == 0;
}

}  // namespace

Result<std::string> read_head(const fs::path& path, std::size_t count) {
  const auto file = Descriptor::open_to_read(path);
  if (!file) return fail(file.error());

  // A pipe has no size, so the buffer grows until a read falls short of it.
  std::error_code no_size;
  const std::uintmax_t size = fs::file_size(path, no_size);
  std::string bytes;
  for (std::size_t room = no_size ? 4096 : size + 1;; room *= 2) {
    const std::size_t filled = bytes.size();
    bytes.resize(std::min(room, count));
    const auto more = file->read(std::as_writable_bytes(std::span(bytes).subspan(filled)));
    if (more < 0) return cannot_read(path);
    bytes.resize(filled + more);
    if (bytes.size() < room || bytes.size() == count) return bytes;
  }
}

Result<std::string> read_file(const fs::path& path, std::size_t limit) {
  std::error_code no_size;
  if (fs::file_size(path, no_size) <= limit || no_size) {
    auto bytes = read_head(path, limit + 1);
    if (!bytes || bytes->size() <= limit) return bytes;
  }
  return fail("file_too_large", "{} is larger than the {} MB that such a file may have",
              path.string(), limit >> 20U);
}

fs::path destination_of(const fs::path& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : resolved;
}

Result<> check_writable(const fs::path& path) {
  const fs::path destination = destination_of(path);
  std::error_code ignored;
  const fs::file_status status = fs::status(destination, ignored);
  if (fs::is_directory(status) || !path.has_filename()) {
    return cannot_write(path, "it names a folder; give a file's name");
  }
  if (fs::exists(status)) {
    if (!fs::is_regular_file(status)) return cannot_write(path, "it is not an ordinary file");
    if (::access(destination.c_str(), W_OK) != 0) return cannot_write(path, last_system_error());
  }
  if (!fs::is_directory(destination.parent_path(), ignored)) {
    return cannot_write(path, "its folder does not exist");
  }
  if (::access(destination.parent_path().c_str(), W_OK) != 0) {
    return cannot_write(path, last_system_error());
  }
  return {};
}

Result<> write_file(const fs::path& path, std::string_view bytes, Durability durability) {
  if (auto writable = check_writable(path); !writable) return writable;
  const fs::path destination = destination_of(path);
  const fs::path draft = draft_beside(destination);
  const bool synced = durability == Durability::kSynced;

  ::unlink(draft.c_str());
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file.is_open()) return cannot_write(path, last_system_error());
  copy_permissions(destination, file);  // A new file has none to keep, nor has a FAT memory card.
  if (!file.write(std::as_bytes(std::span(bytes))) || (synced && ::fsync(file.number()) != 0) ||
      std::rename(draft.c_str(), destination.c_str()) != 0) {
    const std::string cause = last_system_error();
    ::unlink(draft.c_str());
    return cannot_write(path, cause);
  }

  // The new name is part of the folder. Not every file system can sync one.
  if (synced) {
    if (auto folder = Descriptor::open_to_read(destination.parent_path())) {
      ::fsync(folder->number());
    }
  }
  return {};
}

Result<> make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) return fail("cannot_write", "cannot make {}: {}", path.string(), error.message());
  return {};
}

}  // namespace ocellus
