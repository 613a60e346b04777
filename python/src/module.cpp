#include <fmt/format.h>

#include "bindings.hpp"
#include "ocellus/formats/names.hpp"
#include "ocellus/formats/text.hpp"
#include "ocellus/io/field_file.hpp"
#include "ocellus/io/profile_file.hpp"
#include "ocellus/robot/calibrator.hpp"
#include "workers.hpp"

namespace ocellus::python {
namespace {

using namespace py::literals;
using Path = std::filesystem::path;

std::vector<std::string> names_if_learned(const Profile& profile, bool learned) {
  std::vector<std::string> names;
  for (const FieldColor& color : profile.field.colors) {
    const bool has_color = profile.palette.find(*profile.field.label_of(color.name)) != nullptr;
    if (has_color == learned) names.push_back(color.name);
  }
  return names;
}

Result<std::optional<View>> view_named(const std::optional<std::string>& name) {
  if (!name) return std::nullopt;
  if (const auto view = parse_view(ascii_lower(*name))) return view;
  return fail("bad_option", "view must be 'mirror', 'forward' or 'overhead', not '{}'", *name);
}

Result<std::optional<Forward>> forward_named(const std::optional<std::string>& name) {
  if (!name) return std::nullopt;
  for (const auto& [word, forward] : kForwardNames) {
    if (word == ascii_lower(*name)) return forward;
  }
  return fail("bad_option", "forward must be 'up', 'down', 'left' or 'right', not '{}'", *name);
}

Result<std::optional<double>> checked_height(std::optional<double> height) {
  if (!height || (*height >= 0.001 && *height <= 20)) return height;
  return fail("bad_option", "height must be from 0.001 to 20 metres, not {}", *height);
}

Result<std::vector<Label>> labels_named(const std::vector<std::string>& names, const Field& field) {
  std::vector<Label> labels;
  for (const std::string& name : names) {
    const std::optional<Label> label = field.label_of(name);
    if (!label) {
      const std::vector<std::string> known = class_names(field);
      return fail("bad_option", "there is no class '{}'; the field has {}", name,
                  fmt::join(known.begin() + 1, known.end(), ", "));
    }
    labels.push_back(*label);
  }
  return labels;
}

NotedProfile calibrate(const py::iterable& frames, const Path& field, std::string_view format,
                       std::string_view range, const std::optional<std::string>& view,
                       const NotedProfile* previous, std::uint64_t seed, int threads,
                       std::optional<double> height, const std::optional<std::string>& forward,
                       std::optional<bool> flipped, bool colors_only,
                       const std::optional<std::string>& camera,
                       const std::optional<PoseTuple>& mount, const py::object& sensor) {
  // A stack of frames has four axes; with three and a few channels, this is a single picture.
  const py::tuple shape = py::getattr(frames, "shape", py::tuple());
  if (py::isinstance<py::str>(frames) ||
      (shape.size() == 3 && shape[2].cast<std::ptrdiff_t>() <= 4)) {
    throw py::type_error("frames must be a list of arrays; for one frame, pass [frame]");
  }
  const std::string name = camera.value_or("");
  const std::optional<Profile> whole = previous ? std::optional(previous->profile) : std::nullopt;
  unwrap(with_camera(whole, {}, name));
  const Result<Profile> before = camera_named(whole.value_or(Profile{}), name);
  const std::optional<SensorSettings> settings = sensor_from(sensor);
  const Pose place = as_pose(mount.value_or(PoseTuple{}));
  if (!std::isfinite(norm(place.position) + place.heading)) {
    unwrap<void>(fail("bad_option", "mount must be three finite numbers"));
  }

  ThreadPool pool(at_least(0, threads, "threads"));
  const CalibrationOptions options{.view = unwrap(view_named(view)),
                                   .seed = seed,
                                   .executor = &pool,
                                   .colors_only = colors_only,
                                   .height = unwrap(checked_height(height)),
                                   .forward = unwrap(forward_named(forward)),
                                   .flipped = flipped};
  Calibrator calibrator(unlocked([&] { return load_field(field.string()); }), options);
  ChannelCheck channels;
  int index = 0;
  for (const py::handle array : frames) {
    const BorrowedFrame frame(py::reinterpret_borrow<py::object>(array), format, range);
    unlocked([&] {
      return calibrator.add(frame.view(), fmt::format("frame {}", index)).map([&] {
        channels.add(frame.view());
      });
    });
    ++index;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
  Calibration done =
      unlocked([&] { return calibrator.finish(whole && before ? &*before : nullptr); });
  if (const auto swapped = unlocked(
          [&] { return Result<std::optional<Problem>>(channels.finish(done, options)); })) {
    done.problems.insert(done.problems.begin(), *swapped);
    warn(*swapped);
  }
  if (settings) done.profile.camera.sensor = settings;
  if (mount) done.profile.camera.mount = {place.position, place.heading};
  // A profile's lights are those of its first camera.
  if (whole && camera_index(*whole, name) != 0) done.lights.clear();
  return {unwrap(with_camera(whole, std::move(done.profile), name)), std::move(done.problems),
          std::move(done.lights)};
}

void bind_profile(py::module_& module) {
  py::class_<Problem> problem(module, "Problem", "Something to know about a calibration.");
  problem.def_readonly("code", &Problem::code).def_readonly("message", &Problem::message);
  show_attributes(problem, {"code", "message"});

  using Self = const NotedProfile&;
  py::class_<NotedProfile> profile(module, "Profile", "All that one robot has learned.");
  profile
      .def_static(
          "load",
          [](const Path& path) {
            return NotedProfile{unlocked([&] { return load_profile(path); })};
          },
          "path"_a)
      .def(
          "save",
          [](Self self, const Path& path) {
            unlocked([&] { return save_profile(self.profile, path); });
          },
          "path"_a, "Saves atomically. A profile that was there is kept with .bak after its name.")
      .def_property_readonly(
          "size",
          [](Self self) {
            return std::pair(self.profile.camera.size.width, self.profile.camera.size.height);
          },
          "The frames' width and height.")
      .def_property_readonly("view", [](Self self) { return name_of(self.profile.camera.view); })
      .def_property_readonly(
          "optics",
          [](Self self) {
            const std::optional<Optics>& optics = self.profile.camera.optics;
            return optics ? std::optional(name_of(*optics)) : std::nullopt;
          },
          "The name of the camera's model, if it has one.")
      .def_property_readonly(
          "geometry", [](Self self) { return self.profile.camera.placement.has_value(); },
          "Whether the camera's optics and place are both known, so that pixels give metres.")
      .def_property_readonly(
          "classes", [](Self self) { return class_names(self.profile.field); },
          "The names that labels index, from 'unknown' at 0.")
      .def_property_readonly("learned",
                             [](Self self) { return names_if_learned(self.profile, true); })
      .def_property_readonly("unseen",
                             [](Self self) { return names_if_learned(self.profile, false); })
      .def_property_readonly(
          "drive", [](Self self) { return self.profile.drive; }, "Its driving, if it has any.")
      .def_property_readonly("lights", &lights_of, "The light that was learned last comes first.")
      .def_property_readonly(
          "problems", [](Self self) { return self.problems; },
          "What calibrate() noticed. They are not saved.");
  show_attributes(profile, {"view", "size", "learned", "unseen"});
  bind_cameras(module, profile);

  module.def("calibrate", &calibrate, "frames"_a, "field"_a, "format"_a = "bgr", py::kw_only(),
             "range"_a = "limited", "view"_a = py::none(), "previous"_a = py::none(), "seed"_a = 0,
             "threads"_a = 0, "height"_a = py::none(), "forward"_a = py::none(),
             "flipped"_a = py::none(), "colors_only"_a = false, "camera"_a = py::none(),
             "mount"_a = py::none(), "sensor"_a = py::none(),
             "Learns the colours and the camera from frames of a field: a preset or a YAML file.");
}

void bind_blobs(py::module_& module) {
  py::class_<NamedBlob> blob(module, "Blob", "A connected patch of one class.");
  blob.def_readonly("color", &NamedBlob::color)
      .def_property_readonly("area", [](const NamedBlob& self) { return self.blob.area; })
      .def_property_readonly("box", [](const NamedBlob& self) { return as_tuple(self.blob.box); })
      .def_property_readonly("centroid",
                             [](const NamedBlob& self) { return as_tuple(self.blob.centroid); });
  show_attributes(blob, {"color", "area", "centroid"});

  const auto one = [](const OwnedBlobs& self, std::ptrdiff_t index) {
    const std::ptrdiff_t count = std::ssize(self.blobs);
    if (index < -count || index >= count) throw py::index_error("blob index out of range");
    return self[index < 0 ? index + count : index];
  };
  const auto some = [](const OwnedBlobs& self, const py::slice& slice) {
    py::ssize_t start = 0, stop = 0, step = 0, count = 0;
    if (!slice.compute(std::ssize(self.blobs), &start, &stop, &step, &count)) {
      throw py::error_already_set();
    }
    py::list picked;
    for (py::ssize_t i = 0; i < count; ++i) picked.append(self[start + i * step]);
    return picked;
  };
  py::class_<OwnedBlobs>(module, "Blobs", "A frame's blobs, largest first. It reads like a list.")
      .def("__len__", [](const OwnedBlobs& self) { return self.blobs.size(); })
      .def("__getitem__", one, "index"_a)
      .def("__getitem__", some, "index"_a)
      .def("__iter__",
           [=](const OwnedBlobs& self) {
             return py::iter(some(self, py::slice(0, std::ssize(self.blobs), 1)));
           })
      .def("__repr__", [](const py::object& self) { return py::repr(py::list(self)); });
}

void bind_segmenter(py::module_& module) {
  const auto create = [](const NotedProfile& noted,
                         const std::optional<std::vector<std::string>>& classes, int min_area,
                         int threads) {
    unwrap(check_has_colors(noted.profile));
    const Field& field = noted.profile.field;
    return std::make_unique<SharedSegmenter>(
        noted.profile, classes ? unwrap(labels_named(*classes, field)) : field.object_colors(),
        at_least(1, min_area, "min_area"), at_least(0, threads, "threads"));
  };
  const auto blobs = [](SharedSegmenter& self, const py::object& array, std::string_view format,
                        std::string_view range) {
    const BorrowedFrame frame(array, format, range);
    return unlocked([&] { return self.blobs(frame.view()); });
  };
  py::class_<SharedSegmenter>(
      module, "Segmenter",
      "Finds blobs of some classes: by default, all but floor, lines and walls.")
      .def(py::init(create), "profile"_a, "classes"_a = py::none(), py::kw_only(),
           "min_area"_a = SegmenterOptions{}.min_area, "threads"_a = 0)
      .def("blobs", blobs, "frame"_a, "format"_a = "bgr", py::kw_only(), "range"_a = "limited");
}

}  // namespace
}  // namespace ocellus::python

PYBIND11_MODULE(_core, module) {
  using namespace ocellus::python;
  module.attr("__version__") = OCELLUS_VERSION;
  module.attr("Error") = py::reinterpret_steal<py::object>(PyErr_NewExceptionWithDoc(
      "ocellus.Error", "Something could not be done. Its code says what, for programs.",
      PyExc_ValueError, nullptr));
  bind_lights(module);
  bind_profile(module);
  bind_vision(module);
  bind_blobs(module);
  bind_segmenter(module);
  bind_dewarper(module);
  bind_planning(module);
  bind_drive(module);
  bind_pilot(module);
}
