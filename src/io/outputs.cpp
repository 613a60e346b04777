#include "ocellus/io/outputs.hpp"

#include <sys/stat.h>

#include "ocellus/formats/text.hpp"
#include "ocellus/io/files.hpp"

namespace ocellus {
namespace {

namespace fs = std::filesystem;

std::optional<std::pair<std::uint64_t, std::uint64_t>> identity_of(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

void InputGuard::protect(const fs::path& input) {
  if (const auto identity = identity_of(input)) identities_.insert(*identity);
}

Result<> InputGuard::check(const fs::path& output) const {
  const auto identity = identity_of(output);
  if (!identity || !identities_.contains(*identity)) return {};
  return fail("would_overwrite",
              "{} is one of the inputs, so nothing is written to it. Choose "
              "another place for the output",
              output.string());
}

std::string OutputNames::stem_for(const Frame& frame) {
  std::string stem = frame.file == "-" ? "stdin" : frame.file.stem().string();
  if (frame.number) stem += fmt::format("_{:06}", *frame.number);
  // Letter case does not count, as a memory card's file system ignores it.
  std::string name = stem;
  for (int copy = 2; !taken_.insert(ascii_lower(name)).second; ++copy) {
    name = fmt::format("{}~{}", stem, copy);
  }
  return name;
}

bool same_place(const fs::path& a, const fs::path& b) {
  return destination_of(a) / "" == destination_of(b) / "";
}

}  // namespace ocellus
