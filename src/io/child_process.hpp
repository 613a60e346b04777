#pragma once

#include <sys/types.h>

#include <memory>
#include <string>
#include <vector>

#include "descriptor.hpp"

namespace ocellus {

/// Another program, whose output and messages come through pipes. It ends with this object.
class ChildProcess {
 public:
  /// Finds `command[0]` on the PATH. No shell reads the arguments.
  [[nodiscard]] static Result<std::unique_ptr<ChildProcess>> start(
      std::vector<std::string> command);

  ChildProcess() = default;
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// Appends its messages to `log` until `buffer` is full of its output, or the output ends.
  /// Returns how many bytes were filled.
  std::size_t read(std::span<std::byte> buffer, std::string& log);

  /// Appends its messages to `log`. Returns false once none are waiting, and either output is
  /// waiting or it has finished.
  bool read_log(std::string& log);

  /// Ends it if it has more to say. Returns whether it had finished, and successfully.
  bool finish();

 private:
  pid_t pid_ = 0;
  Descriptor output_;
  Descriptor messages_;
};

}  // namespace ocellus
