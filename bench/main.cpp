// ocellus_bench [PHOTO...]: times the per-frame path, on the usual pictures or on those given.
// ocellus_bench --dewarp|--light|--overhead|--pose|--signature|--sim: times only that.

#include <fmt/core.h>

#include <filesystem>
#include <span>

#include "benches.hpp"

namespace ocellus::bench {
namespace {

std::vector<Picture> usual_pictures() {
  const std::filesystem::path folder = SHARED_DATA "/omni";
  if (!std::filesystem::exists(folder)) {
    fmt::print(stderr, "{} is absent, so only the drawn picture is used\n", folder.string());
    return {drawn_overhead()};
  }
  return {drawn_overhead(), photo("carpet", folder / "soccer-msl-minho/12.png", true),
          photo("markers", folder / "soccer-junior-omicron/frame7.jpg", false)};
}

int status_of(const Result<>& done) {
  if (!done) fmt::print(stderr, "{}\n", done.error().message);
  return done ? 0 : 1;
}

int run(std::span<char*> photos) {
  cv::setNumThreads(0);
  const std::string_view only = photos.size() == 1 ? photos[0] : "";
  if (only == "--dewarp") return status_of(bench_dewarp());
  if (only == "--light") return status_of(bench_light());
  if (only == "--overhead") return status_of(bench_overhead());
  if (only == "--pose") return status_of(bench_pose());
  if (only == "--signature") return status_of(bench_signature(usual_pictures()));
  if (only == "--sim") return status_of(bench_simulator());

  std::vector<Picture> pictures;
  for (const std::filesystem::path path : photos) {
    pictures.push_back(photo(path.stem(), path, true));
  }
  if (photos.empty()) pictures = usual_pictures();
  for (const Picture& picture : pictures) {
    if (picture.bgr.empty()) {
      fmt::print(stderr, "cannot read the picture \"{}\"\n", picture.name);
      return 1;
    }
  }

  bench_blobs(pictures);
  if (!photos.empty()) return 0;
  return status_of(bench_vision()
                       .and_then(bench_pose)
                       .and_then(bench_light)
                       .and_then(bench_overhead)
                       .and_then(bench_dewarp)
                       .and_then([&] { return bench_signature(pictures); }));
}

}  // namespace
}  // namespace ocellus::bench

int main(int argc, char** argv) try {
  return ocellus::bench::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
