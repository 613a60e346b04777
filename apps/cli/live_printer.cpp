#include "live_printer.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "console.hpp"
#include "ocellus/formats/text.hpp"

namespace ocellus::cli {

Result<> LivePrinter::write_pending(int patience_ms) {
  pollfd output{.fd = STDOUT_FILENO, .events = POLLOUT};
  while (!pending_.empty() && ::poll(&output, 1, patience_ms) > 0) {
    // A pipe that has any room has this much.
    const std::size_t count = std::min<std::size_t>(pending_.size(), PIPE_BUF);
    if (Result<> written = cli::print({pending_.data(), count}); !written) return written;
    pending_.erase(0, count);
    begun_ = !pending_.empty();
  }
  return {};
}

Result<> LivePrinter::print(std::string text) {
  if (Result<> rest = begun_ ? write_pending(0) : Result<>{}; !rest) return rest;
  if (!pending_.empty() && left_out_++ == 0) {
    tell("note", "standard output is read too slowly, so some results are left out of it");
  }
  if (!begun_) pending_ = std::move(text);
  return write_pending(0);
}

Result<> LivePrinter::finish() {
  if (left_out_ > 0) {
    tell("note", fmt::format("standard output had no room for {}", counted(left_out_, "result")));
  }
  return write_pending(begun_ ? 1000 : 0);
}

}  // namespace ocellus::cli
