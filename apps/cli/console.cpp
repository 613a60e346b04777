#include "console.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "ocellus/formats/text.hpp"

namespace ocellus::cli {
namespace {

bool bar_is_showing = false;
bool waits_to_tell = true;
std::atomic<bool> told_to_end = false;

bool is_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return ::isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

bool put(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
         std::fflush(stream) == 0;
}

bool may_tell() {
  pollfd messages{.fd = STDERR_FILENO, .events = POLLOUT};
  return waits_to_tell || ::poll(&messages, 1, 0) != 0;
}

void erase_bar() {
  if (std::exchange(bar_is_showing, false)) put(stderr, "\r\x1b[K");
}

}  // namespace

Result<> print(std::string_view text) {
  if (bar_is_showing && is_terminal(STDOUT_FILENO)) erase_bar();
  if (put(stdout, text)) return {};
  return fail("cannot_write", "cannot write the results: {}",
              std::generic_category().message(errno));
}

void tell(std::string_view kind, std::string_view message) noexcept {
  if (!may_tell()) return;
  erase_bar();
  for (const std::string_view part : {kind, {": "}, message, {"\n"}}) put(stderr, part);
}

void never_wait_to_tell() { waits_to_tell = false; }

void end_on_signals() {
  struct sigaction action{};
  action.sa_handler = [](int) { told_to_end = true; };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

bool is_told_to_end() { return told_to_end; }

bool prints_in_color() { return is_terminal(STDOUT_FILENO) && std::getenv("NO_COLOR") == nullptr; }

Progress::Progress(std::string activity, std::optional<std::size_t> total)
    : activity_(std::move(activity)), total_(total) {}

Progress::~Progress() { erase_bar(); }

void Progress::advance() {
  constexpr std::size_t kWidth = 24;
  constexpr std::chrono::milliseconds kPeriod(100);
  ++done_;
  const auto now = std::chrono::steady_clock::now();
  if (now - drawn_at_ < kPeriod && done_ != total_) return;
  drawn_at_ = now;
  if (!is_terminal(STDERR_FILENO) || !may_tell()) return;

  std::string state = counted(done_, "frame");
  if (total_) {
    const std::string filled(kWidth * done_ / std::max(*total_, done_), '#');
    state = fmt::format("[{:.<{}}] {}/{}", filled, kWidth, done_, *total_);
  }
  put(stderr, fmt::format("\r{} {}\x1b[K", activity_, state));
  bar_is_showing = true;
}

}  // namespace ocellus::cli
