// A webcam's driver, written from the kernel's Documentation/userspace-api/media/v4l. Linked or
// preloaded, it answers the system calls on /dev/video* and /dev/v4l/*, which never reach a real
// one.
//
// The camera /dev/video0 is plugged in while the file $FAKE_V4L2/video0 exists. Deleting or
// replacing that unplugs it, and resets its controls. The file has a `key value` on each line:
//
//   scene FILE     a PPM picture, as the default controls show it. Its size is the only one granted
//   formats ...    four-letter codes, each with its highest rate: YUYV:10 MJPG:30
//   light X        how much brighter the scene is
//   padding N      bytes after each row
//   range R        full, or jpeg for the default of that colour space
//   clock unknown  timestamps are on the wall clock
//   lose N         every Nth frame is lost; likewise flagged, short and filler (JPEG only)
//   without ...    controls that it lacks: exposure, gain, temperature
//   stubborn 1     its exposure has no manual mode
//   node metadata  it is a webcam's second device
//   busy 1         another program streams from it
//

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdarg>
#include <memory>
#include <mutex>
#include <thread>

#include "fake_webcam.hpp"

namespace {

using ocellus::test::FakeWebcam;

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

struct Kernel {
  std::recursive_mutex mutex;
  std::map<std::string, std::shared_ptr<FakeWebcam>> by_file;
  std::map<int, std::shared_ptr<FakeWebcam>> by_descriptor;
};

Kernel& kernel() {
  // It must outlast whatever closes a file as the program ends.
  static auto* const instance = new Kernel;
  return *instance;
}

std::shared_ptr<FakeWebcam> webcam_of(int descriptor) {
  const std::scoped_lock lock(kernel().mutex);
  const auto found = kernel().by_descriptor.find(descriptor);
  return found == kernel().by_descriptor.end() ? nullptr : found->second;
}

int result_of(int error) {
  if (error != 0) errno = error;
  return error == 0 ? 0 : -1;
}

int open_webcam(const std::filesystem::path& device, int flags) {
  const char* const folder = std::getenv("FAKE_V4L2");
  const std::string file =
      std::filesystem::path(folder != nullptr ? folder : "") / device.filename();
  const std::scoped_lock lock(kernel().mutex);
  std::shared_ptr<FakeWebcam>& webcam = kernel().by_file[file];
  if (!webcam || !webcam->is_plugged_in()) webcam = std::make_shared<FakeWebcam>(file);
  if (!webcam->is_plugged_in()) return result_of(ENOENT);
  if ((flags & O_ACCMODE) != O_RDWR) return result_of(EINVAL);
  // Its buffers are a file in memory, so the real mmap serves.
  const int descriptor = ::fcntl(webcam->memory(), F_DUPFD_CLOEXEC, 0);
  kernel().by_descriptor[descriptor] = webcam;
  return descriptor;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int open(const char* path, int flags, ...) {
  const std::string_view name = path;
  if (name.starts_with("/dev/video") || name.starts_with("/dev/v4l/")) {
    return open_webcam(name, flags);
  }
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = (flags & (O_CREAT | O_TMPFILE)) != 0 ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return real<decltype(open)>("open")(path, flags, mode);
}

int ioctl(int descriptor, unsigned long request, ...) noexcept {
  va_list rest;
  va_start(rest, request);
  void* const argument = va_arg(rest, void*);
  va_end(rest);
  const std::shared_ptr<FakeWebcam> webcam = webcam_of(descriptor);
  if (!webcam) return real<decltype(ioctl)>("ioctl")(descriptor, request, argument);
  const std::scoped_lock lock(kernel().mutex);
  return result_of(webcam->answer(descriptor, request, argument));
}

int poll(pollfd* watched, nfds_t count, int milliseconds) {
  const std::shared_ptr<FakeWebcam> webcam = count == 1 ? webcam_of(watched->fd) : nullptr;
  if (!webcam) return real<decltype(poll)>("poll")(watched, count, milliseconds);
  for (int waited = 0;; ++waited) {
    {
      const std::scoped_lock lock(kernel().mutex);
      watched->revents = webcam->events();
    }
    if (watched->revents != 0 || waited == milliseconds) return watched->revents != 0 ? 1 : 0;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

int close(int descriptor) {
  if (const std::shared_ptr<FakeWebcam> webcam = webcam_of(descriptor)) {
    const std::scoped_lock lock(kernel().mutex);
    webcam->release(descriptor);
    kernel().by_descriptor.erase(descriptor);
  }
  return real<decltype(close)>("close")(descriptor);
}
}
#pragma GCC visibility pop
