// The calls that python_overhead.py makes, made from C++ on the same frame.
#include <chrono>

#include "ocellus/color/segmenter.hpp"
#include "ocellus/io/profile_file.hpp"
#include "ocellus/robot/vision.hpp"

using namespace ocellus;

/// Writes the seconds that each of `calls` calls took, of `Vision::process` or else of
/// `Segmenter::blobs`. Returns false if it could not.
extern "C" [[gnu::visibility("default")]] bool time_calls(const char* profile_path,
                                                          const std::uint8_t* bgr, bool process,
                                                          int calls, double* seconds) {
  const Result<Profile> profile = load_profile(profile_path);
  if (!profile) return false;
  const Size size = profile->camera.size;
  const ImageView frame{bgr, size, packed_stride(PixelFormat::kBgr, size.width), PixelFormat::kBgr};
  Vision vision(*profile, {.stills = true});
  Segmenter segmenter(profile->palette.table, profile->camera.hidden,
                      {.classes = profile->field.object_colors()});
  for (int i = 0; i < calls; ++i) {
    const auto start = std::chrono::steady_clock::now();
    if (!process) {
      segmenter.blobs(frame);
    } else if (!vision.process(frame, 0)) {
      return false;
    }
    seconds[i] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  return true;
}
