#include "child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace ocellus {
namespace {

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

Pipe make_pipe() {
  std::array<int, 2> ends{-1, -1};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return {};
  // The usual 64 KiB would switch between the two programs dozens of times a frame.
  ::fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1, nullptr);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();

  Pipe output = make_pipe();
  Pipe messages = make_pipe();
  if (!output.reader.is_open() || !messages.reader.is_open()) {
    return fail("cannot_start", "{}", last_system_error());
  }
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, output.writer.number(), STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, messages.writer.number(), STDERR_FILENO);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  pid_t pid = 0;
  const int error =
      ::posix_spawnp(&pid, arguments[0], &actions, nullptr, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return fail("cannot_start", "{}", std::generic_category().message(error));

  auto child = std::make_unique<ChildProcess>();
  child->pid_ = pid;
  child->output_ = std::move(output.reader);
  child->messages_ = std::move(messages.reader);
  return child;
}

ChildProcess::~ChildProcess() { finish(); }

bool ChildProcess::read_log(std::string& log) {
  if (!messages_.is_open()) return false;
  std::array<pollfd, 2> pipes{{{output_.number(), POLLIN}, {messages_.number(), POLLIN}}};
  while (::poll(pipes.data(), pipes.size(), -1) < 0 && errno == EINTR) continue;
  // Output that has merely ended is not waiting: the last messages may be still to come.
  if (pipes[1].revents == 0 && (pipes[0].revents & POLLIN) != 0) return false;

  std::array<char, 4096> text{};
  const std::ptrdiff_t count = messages_.read_some(std::as_writable_bytes(std::span(text)));
  if (count <= 0) {
    messages_ = Descriptor();
    return false;
  }
  log.append(text.data(), count);
  return true;
}

std::size_t ChildProcess::read(std::span<std::byte> buffer, std::string& log) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    if (read_log(log)) continue;
    const std::ptrdiff_t count = output_.read_some(buffer.subspan(filled));
    if (count <= 0) break;
    filled += count;
  }
  return filled;
}

bool ChildProcess::finish() {
  const pid_t pid = std::exchange(pid_, 0);
  if (pid == 0) return false;
  if (messages_.is_open()) ::kill(pid, SIGKILL);
  int status = 0;
  while (::waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace ocellus
