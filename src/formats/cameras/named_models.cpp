// The tools whose files name a model and list its parameters.

#include "cameras/readers.hpp"

namespace ocellus::cameras {
namespace {

Optics basalt_optics(const JsonEntry& camera) {
  const std::string model =
      model_in(camera["camera_type"], {"pinhole", "pinhole-radtan8", "kb4", "ds", "eucm", "ucm"});
  const JsonEntry in = camera["intrinsics"];
  const Intrinsics k = intrinsics_at(in);
  if (model == "pinhole") return Pinhole{k};
  if (model == "kb4") return Fisheye{k, numbers_at(in, "k1", "k2", "k3", "k4")};
  if (model == "ds") return DoubleSphere{k, in["xi"].number(), in["alpha"].number()};
  if (model == "eucm") return ExtendedUnified{k, in["alpha"].number(), in["beta"].number()};
  if (model == "ucm") return ExtendedUnified{k, in["alpha"].number(), 1};
  return Pinhole{k, numbers_at(in, "k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6")};
}

Optics kalibr_optics(const JsonEntry& camera) {
  const std::string model = model_in(camera["camera_model"], {"pinhole", "omni", "ds", "eucm"});
  const JsonEntry in = camera["intrinsics"];
  const JsonEntry named = camera["distortion_model"];
  const auto coefficients = [&](std::string_view distortion) {
    return distortion == "none" ? std::array<double, 4>{}
                                : camera["distortion_coeffs"].numbers<4>();
  };
  if (model == "pinhole") {
    const auto [fx, fy, cx, cy] = in.numbers<4>();
    const std::string distortion = model_in(named, {"radtan", "equidistant", "none"});
    if (distortion == "equidistant") return Fisheye{{fx, fy, {cx, cy}}, coefficients(distortion)};
    const auto [k1, k2, p1, p2] = coefficients(distortion);
    return Pinhole{{fx, fy, {cx, cy}}, {k1, k2, p1, p2}};
  }
  if (model == "omni") {
    const auto [xi, fx, fy, cx, cy] = in.numbers<5>();
    return Unified{{fx, fy, {cx, cy}}, xi, coefficients(model_in(named, {"radtan", "none"}))};
  }
  std::ignore = model_in(named, {"none"});
  const auto [first, second, fx, fy, cx, cy] = in.numbers<6>();
  if (model == "ds") return DoubleSphere{{fx, fy, {cx, cy}}, first, second};
  return ExtendedUnified{{fx, fy, {cx, cy}}, first, second};
}

Optics camodocal_optics(const JsonEntry& root) {
  const std::string model = model_in(
      root["model_type"], {"pinhole", "pinhole_full", "kannala_brandt", "mei", "scaramuzza"});
  if (model == "scaramuzza") {
    // Its matrix acts on x and y, where OCamCalib's own acts on row and column.
    const auto [c, d, e, cx, cy] =
        numbers_at(root["affine_parameters"], "ac", "ad", "ae", "cx", "cy");
    const auto terms = numbers_at(root["poly_parameters"], "p0", "p1", "p2", "p3", "p4");
    return polynomial_of({terms.begin(), terms.end()}, {cx, cy}, {c, e}, {d, 1});
  }
  const JsonEntry in = root["projection_parameters"];
  if (model == "kannala_brandt") {
    return Fisheye{intrinsics_at(in, "mu", "mv", "u0", "v0"),
                   numbers_at(in, "k2", "k3", "k4", "k5")};
  }
  const JsonEntry distortion = root["distortion_parameters"];
  if (model == "pinhole_full") {
    return Pinhole{intrinsics_at(in),
                   numbers_at(distortion, "k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6")};
  }
  const auto [k1, k2, p1, p2] = numbers_at(distortion, "k1", "k2", "p1", "p2");
  if (model == "pinhole") return Pinhole{intrinsics_at(in), {k1, k2, p1, p2}};
  return Unified{intrinsics_at(in, "gamma1", "gamma2", "u0", "v0"),
                 root["mirror_parameters"]["xi"].number(),
                 {k1, k2, p1, p2}};
}

Optics boofcv_optics(const JsonEntry& camera) {
  const std::string model = model_in(
      camera["model"], {"pinhole", "pinhole_radial_tangential", "omnidirectional_universal"});
  Intrinsics k = intrinsics_at(camera["pinhole"]);
  k.skew = camera["pinhole"]["skew"].number();
  // BoofCV's origin is the top-left pixel's corner, not its centre.
  k.centre = k.centre - Vec2{0.5, 0.5};
  if (model == "pinhole") return Pinhole{k};

  const JsonEntry in = camera["radial_tangential"];
  const auto [t1, t2] = numbers_at(in, "t1", "t2");
  const std::vector<double> radial =
      in.has("radial") ? in["radial"].numbers() : std::vector<double>();
  if (model == "pinhole_radial_tangential") {
    const auto [k1, k2, k3] = padded<3>(in, radial, "more than three radial terms");
    return Pinhole{k, {k1, k2, t1, t2, k3}};
  }
  const auto [k1, k2] = padded<2>(in, radial, "more than two radial terms");
  return Unified{k, camera["mirror_offset"].number(), {k1, k2, t1, t2}};
}

}  // namespace

std::optional<Reading> read_basalt(const JsonEntry& root, const CameraFileOptions& options) {
  if (!root.has("value0")) return std::nullopt;
  const std::vector<JsonEntry> cameras = root["value0"]["intrinsics"].items();
  const JsonEntry resolution = root["value0"]["resolution"];
  const std::vector<JsonEntry> sizes = resolution.items();
  resolution.require(sizes.size() == cameras.size(), "should give a size for each camera");
  const int count = static_cast<int>(cameras.size());
  const int chosen = chosen_camera(options, count);
  return Reading{"Basalt", count, sizes[chosen].frame_size(), basalt_optics(cameras[chosen])};
}

std::optional<Reading> read_kalibr(const JsonEntry& root, const CameraFileOptions& options) {
  const auto key = [](int number) { return fmt::format("cam{}", number); };
  int count = 0;
  while (root.has(key(count))) ++count;
  if (count == 0) return std::nullopt;
  const JsonEntry camera = root[key(chosen_camera(options, count))];
  return Reading{"Kalibr", count, camera["resolution"].frame_size(), kalibr_optics(camera)};
}

std::optional<Reading> read_camodocal(const JsonEntry& root, const CameraFileOptions& /*options*/) {
  if (!root.has("model_type")) return std::nullopt;
  return Reading{"camodocal", 1, size_in(root["image_width"], root["image_height"]),
                 camodocal_optics(root)};
}

std::optional<Reading> read_boofcv(const JsonEntry& root, const CameraFileOptions& options) {
  const bool stereo = root.has("left") && root["left"].has("pinhole");
  if (!stereo && !root.has("pinhole")) return std::nullopt;
  const JsonEntry camera = stereo ? root[chosen_camera(options, 2) == 0 ? "left" : "right"] : root;
  return Reading{"BoofCV", stereo ? 2 : 1,
                 size_in(camera["pinhole"]["width"], camera["pinhole"]["height"]),
                 boofcv_optics(camera)};
}

}  // namespace ocellus::cameras
