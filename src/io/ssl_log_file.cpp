#include "ocellus/io/ssl_log_file.hpp"

#include <zlib.h>

#include <memory>

#include "descriptor.hpp"
#include "ocellus/io/files.hpp"

namespace ocellus {

Result<SslLogTally> read_ssl_log_file(const std::filesystem::path& path,
                                      FunctionRef<Result<>(const SslPacket&, double)> visit) {
  // zlib passes a file that is not gzipped through as it is.
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) return cannot_read(path);
  int status = Z_OK;
  const auto read = [&](std::span<char> buffer) -> Result<std::size_t> {
    const int came = gzread(file.get(), buffer.data(), static_cast<unsigned>(buffer.size()));
    gzerror(file.get(), &status);
    if (came >= 0) return came;
    if (status == Z_ERRNO) return cannot_read(path);
    return fail("bad_log", "the gzipped data is damaged");
  };
  Result<SslLogTally> tally = read_ssl_log(read, visit);
  if (!tally && tally.error().code == "bad_log") return fail(about(path.string(), tally.error()));
  if (tally && status == Z_BUF_ERROR) tally->cut_short = true;
  return tally;
}

}  // namespace ocellus
