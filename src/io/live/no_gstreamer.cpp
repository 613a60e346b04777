#include "driver.hpp"

namespace ocellus {

Result<std::unique_ptr<Stream>> open_gstreamer(const std::string& /*pipeline*/) {
  return fail("bad_camera",
              "this Ocellus was built without GStreamer; install libgstreamer-plugins-base1.0-dev "
              "and build it again");
}

}  // namespace ocellus
