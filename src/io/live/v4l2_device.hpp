#pragma once

#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>

#include <cerrno>
#include <string>

#include "../descriptor.hpp"

namespace ocellus {

/// An open `/dev/video`. No call on it waits for a frame.
class V4l2Device : public Descriptor {
 public:
  explicit V4l2Device(const std::string& path)
      : Descriptor(::open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)) {}

  /// If it fails, `errno` says why.
  template <class Argument>
  bool ask(unsigned long request, Argument& argument) const {
    while (::ioctl(number(), request, &argument) != 0) {
      if (errno != EINTR) return false;
    }
    return true;
  }
};

}  // namespace ocellus
