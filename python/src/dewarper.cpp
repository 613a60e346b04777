#include <functional>
#include <mutex>

#include "bindings.hpp"
#include "ocellus/dewarp/views.hpp"
#include "ocellus/io/thread_pool.hpp"

namespace ocellus::python {
namespace {

using namespace py::literals;
using Side = std::optional<int>;
using Amount = std::optional<double>;

/// Threads may share one, and take turns.
struct SharedDewarper {
  explicit SharedDewarper(int threads) : pool(threads) {}

  std::mutex mutex;
  ThreadPool pool;
  std::unique_ptr<Dewarper> dewarper;
  std::optional<Birdseye> birdseye;
};

template <class Picture>
std::unique_ptr<SharedDewarper> create(Result<Picture> (*choose)(const CameraSetup&,
                                                                 const ViewOptions&),
                                       const NotedProfile& noted, const ViewOptions& options,
                                       int threads) {
  auto shared = std::make_unique<SharedDewarper>(at_least(0, threads, "threads"));
  shared->dewarper = std::make_unique<Dewarper>(unlocked([&] {
    const Result<Picture> view = choose(noted.profile.camera, options);
    if constexpr (std::is_same_v<Picture, Birdseye>) {
      if (view) shared->birdseye = *view;
    }
    return dewarper_for(noted.profile.camera, view, {PixelFormat::kBgr, &shared->pool});
  }));
  return shared;
}

bool overlap(const ImageView& a, const ImageView& b) {
  const auto starts_before_end = [](const ImageView& first, const ImageView& second) {
    const std::ptrdiff_t padding = second.stride - packed_stride(second.format, second.size.width);
    return std::less()(
        first.data,
        second.data + (frame_bytes(second.format, second.size, second.stride) - padding));
  };
  return starts_before_end(a, b) && starts_before_end(b, a);
}

py::object warp(SharedDewarper& self, const py::object& array,
                const std::optional<std::string>& format, std::string_view range, py::object out) {
  const bool is_flat = py::getattr(array, "ndim", py::none()).equal(py::int_(2));
  const BorrowedFrame frame(array, format.value_or(is_flat ? "gray" : "bgr"), range);
  const PixelFormat made = self.dewarper->format_for(frame.view().format);
  const auto [width, height] = self.dewarper->size();
  if (out.is_none()) {
    const std::ptrdiff_t channels = packed_stride(made, 1);
    const py::tuple shape = channels == 1 ? py::tuple(py::make_tuple(height, width))
                                          : py::tuple(py::make_tuple(height, width, channels));
    out = py::module_::import("numpy").attr("empty")(shape, "uint8");
  }
  const BorrowedFrame picture(out, name_of(made), "limited");
  const ImageView& to = picture.view();
  if (to.size != self.dewarper->size() || to.format != made || picture.writable() == nullptr ||
      overlap(to, frame.view())) {
    unwrap<void>(fail("bad_option",
                      "out must be a writable {} picture of {}x{}, apart from the frame",
                      name_of(made), width, height));
  }
  unlocked([&] {
    const std::scoped_lock lock(self.mutex);
    return self.dewarper->warp(frame.view(), picture.writable(), to.stride);
  });
  return out;
}

py::object map_array(const SharedDewarper& self) {
  const PixelMap& map = self.dewarper->map();
  constexpr std::ptrdiff_t kPoint = sizeof(SourcePoint);
  const auto borrowed = py::memoryview::from_buffer(&map(0, 0).x, {map.height(), map.width(), 2},
                                                    {kPoint * map.width(), kPoint, kPoint / 2});
  return py::module_::import("numpy").attr("array")(borrowed);
}

std::tuple<double, double> floor_point(const SharedDewarper& self, double x, double y) {
  if (self.birdseye) return as_tuple(self.birdseye->floor_point({x, y}));
  return unwrap<std::tuple<double, double>>(
      fail("bad_option", "only a bird's-eye view has floor points"));
}

}  // namespace

void bind_dewarper(py::module_& module) {
  const auto panorama = [](const NotedProfile& noted, Side width, Side height, Amount heading,
                           Amount fov, Amount top, Amount bottom, int threads) {
    return create(panorama_for, noted,
                  {.width = width,
                   .height = height,
                   .heading = heading,
                   .fov = fov,
                   .top = top,
                   .bottom = bottom},
                  threads);
  };
  const auto birdseye = [](const NotedProfile& noted, Side width, Side height, Amount reach,
                           int threads) {
    return create(birdseye_for, noted, {.width = width, .height = height, .reach = reach}, threads);
  };
  const auto perspective = [](const NotedProfile& noted, Side width, Side height, Amount heading,
                              Amount elevation, Amount fov, int threads) {
    return create(
        perspective_for, noted,
        {.width = width, .height = height, .heading = heading, .fov = fov, .elevation = elevation},
        threads);
  };
  const py::none open;
  py::class_<SharedDewarper> type(module, "Dewarper",
                                  "Turns frames into another view. Angles are in radians.");
  type.def_static("panorama", panorama, "profile"_a, "width"_a = open, "height"_a = open,
                  py::kw_only(), "heading"_a = open, "fov"_a = open, "top"_a = open,
                  "bottom"_a = open, "threads"_a = 0,
                  "All round, with forward in the middle and left on the left.")
      .def_static("birdseye", birdseye, "profile"_a, "width"_a = open, "height"_a = open,
                  py::kw_only(), "reach"_a = open, "threads"_a = 0,
                  "The floor from above, to reach metres, with forward at the top.")
      .def_static("perspective", perspective, "profile"_a, "width"_a = open, "height"_a = open,
                  py::kw_only(), "heading"_a = open, "elevation"_a = open, "fov"_a = open,
                  "threads"_a = 0, "As a perfect pinhole would see it.")
      .def("__call__", &warp, "frame"_a, "format"_a = open, py::kw_only(), "range"_a = "limited",
           "out"_a = open,
           "Grey and colour frames keep their channels. YUV, RGB565 and Bayer come out as BGR.")
      .def("floor_point", &floor_point, "x"_a, "y"_a,
           "Metres forward and left, for a pixel of a bird's-eye view.")
      .def_property_readonly(
          "map", &map_array,
          "Each pixel's x and y in the frame, or -1 for none, as cv2.remap takes them.")
      .def_property_readonly(
          "size",
          [](const SharedDewarper& self) {
            return std::pair(self.dewarper->size().width, self.dewarper->size().height);
          },
          "The pictures' width and height.");
  show_attributes(type, {"size"});
}

}  // namespace ocellus::python
