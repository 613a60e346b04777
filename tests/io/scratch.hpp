#pragma once

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "ocellus/core/result.hpp"

namespace ocellus {

inline std::string bytes_of(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

/// A fixture whose tests each work in an empty folder of their own.
class Scratch : public ::testing::Test {
 protected:
  struct Outcome {
    int status = 0;  ///< 128 and more after a signal.
    std::string out;
    std::string err;
    long peak_mb = 0;
  };

  void SetUp() override {
    std::string name = std::filesystem::temp_directory_path() / "ocellus-test-XXXXXX";
    ASSERT_NE(::mkdtemp(name.data()), nullptr);
    root_ = name;
    std::filesystem::create_directory(root_ / "work");
    std::filesystem::current_path(root_ / "work");
  }

  void TearDown() override {
    std::filesystem::current_path(home_);
    std::filesystem::remove_all(root_);
  }

  static void put(const std::filesystem::path& path, std::string_view bytes) {
    if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
  }

  Outcome shell(const std::string& command) {
    const std::string line =
        fmt::format("( {0} ) >'{1}/out' 2>'{1}/err' </dev/null", command, root_.string());
    const pid_t child = ::fork();
    if (child == 0) {
      ::execl("/bin/sh", "sh", "-c", line.c_str(), nullptr);
      ::_exit(127);
    }
    int status = 0;
    rusage usage{};
    ::wait4(child, &status, 0, &usage);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            bytes_of(root_ / "out"), bytes_of(root_ / "err"), usage.ru_maxrss / 1024};
  }

  void ffmpeg(const std::string& arguments) {
    const Outcome outcome = shell("ffmpeg -v error -y " + arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

 private:
  std::filesystem::path home_ = std::filesystem::current_path();
  std::filesystem::path root_;
};

}  // namespace ocellus
