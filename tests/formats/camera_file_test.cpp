#include "ocellus/formats/camera_file.hpp"

#include <filesystem>

#include "formats/refusal.hpp"
#include "io/scratch.hpp"

namespace ocellus {
namespace {

constexpr Size kSize{640, 480};
constexpr Intrinsics kMatrix{400, 410, {320, 240}};

std::string sample(const std::string& name) { return bytes_of(SAMPLES "/cameras/" + name); }

std::string edited(const std::string& name, std::string_view from, std::string_view to) {
  std::string text = sample(name);
  return text.replace(text.find(from), from.size(), to);
}

void expect_optics(const std::string& text, const Optics& optics,
                   const CameraFileOptions& options = {}) {
  const auto camera = parse_camera_file(text, "file", options);
  ASSERT_EQ(refusal(camera), "accepted") << text;
  EXPECT_EQ(camera->size, kSize);
  EXPECT_TRUE(camera->optics == optics) << options.camera << '\n' << text;
}

std::string refusal_of(const std::string& text, const CameraFileOptions& options = {}) {
  return refusal(parse_camera_file(text, "cam.yaml", options));
}

TEST(CameraFile, OpenCv) {
  const std::array four{-0.1, 0.02, 0.003, 0.004};
  expect_optics(sample("opencv.yaml"), Pinhole{kMatrix, {-0.1, 0.02, 0.003, 0.004, 0.005}});
  expect_optics(sample("opencv.xml"), Unified{{400, 410, {320, 240}, 0.5}, 0.9, four},
                {.size = kSize});

  const std::string shorter = edited("opencv.yaml", ", 5.0e-03", "");
  EXPECT_THAT(refusal_of(shorter), says("cam.yaml", "--model fisheye"));
  expect_optics(shorter + "fisheye_model: 1", Fisheye{kMatrix, four});
  expect_optics(shorter, Fisheye{kMatrix, four}, {.model = OpenCvModel::kFisheye});
  expect_optics(shorter + "fisheye_model: 0", Pinhole{kMatrix, {-0.1, 0.02, 0.003, 0.004}});
  expect_optics(
      "M1: [1,0,0, 0,1,0, 0,0,1]\nD1: []\nM2: [[400,0,320], [0,410,240], [0,0,1]]\nD2: "
      "[0.1,0,0,0,0, 0,0,0, 0,0,0,0]",
      Pinhole{kMatrix, {0.1}}, {1, kSize});
}

TEST(CameraFile, Ros) {
  const std::string head =
      "image_width: 640\nimage_height: 480\ncamera_matrix: {rows: 3, cols: 3, data: [400,0,320, "
      "0,410,240, 0,0,1]}\n";
  const auto ros = [&](std::string_view model, std::string_view data) {
    return fmt::format("{}distortion_model: {}\ndistortion_coefficients: {{data: [{}]}}", head,
                       model, data);
  };
  expect_optics(ros("plumb_bob", "0.1, 0.2, 0.03, 0.04, 0.5"),
                Pinhole{kMatrix, {0.1, 0.2, 0.03, 0.04, 0.5}});
  expect_optics(ros("rational_polynomial", "1, 2, 0, 0, 3, 4, 5, 6"),
                Pinhole{kMatrix, {1, 2, 0, 0, 3, 4, 5, 6}});
  expect_optics(ros("equidistant", "1, 2, 3, 4"), Fisheye{kMatrix, {1, 2, 3, 4}});
  EXPECT_THAT(refusal_of(ros("double_sphere", "1, 2")), says("\"double_sphere\"", "plumb_bob"));
}

TEST(CameraFile, ASpikeInARationalModelIsDividedOut) {
  // (1 - 0.1 s)(1 - 2.5 s) over (1 - 2.5001 s), which has a pole at a radius of 0.63.
  const std::string text =
      "K: [400,0,320, 0,410,240, 0,0,1]\nD: [-2.6, 0.25, 0, 0, 0, -2.5001, 0, 0]";
  const ImportedCamera camera = parse_camera_file(text, "file", {.size = kSize}).value();
  EXPECT_TRUE(camera.smoothed);
  for (const double x : {0.3, 0.6325, 0.8}) {
    EXPECT_NEAR(pixel_of(camera.optics, {x, 0, 1}).value().x, 320 + 400 * x * (1 - 0.1 * x * x),
                1e-6);
  }
}

TEST(CameraFile, Kalibr) {
  const std::array four{-0.1, 0.02, 0.003, 0.004};
  int camera = 0;
  for (const Optics& optics :
       std::vector<Optics>{Pinhole{kMatrix, {-0.1, 0.02, 0.003, 0.004}}, Fisheye{kMatrix, four},
                           Unified{kMatrix, 1.7, four}, DoubleSphere{kMatrix, -0.2, 0.6},
                           ExtendedUnified{kMatrix, 0.6, 1.1}}) {
    expect_optics(sample("kalibr.yaml"), optics, {camera++});
  }
  EXPECT_THAT(refusal_of(sample("kalibr.yaml"), {5}), says("cam5.distortion_model is \"fov\""));
  EXPECT_THAT(refusal_of(sample("kalibr.yaml"), {6}), says("no camera 6", "6 cameras"));
}

TEST(CameraFile, Basalt) {
  int camera = 0;
  for (const Optics& optics : std::vector<Optics>{
           Pinhole{kMatrix}, Fisheye{kMatrix, {1, 2, 3, 4}}, DoubleSphere{kMatrix, -0.2, 0.6},
           ExtendedUnified{kMatrix, 0.6, 1.1}, ExtendedUnified{kMatrix, 0.6, 1},
           Pinhole{kMatrix, {1, 2, 0.03, 0.04, 5, 6, 7, 8}}}) {
    expect_optics(sample("basalt.json"), optics, {camera++});
  }
  EXPECT_THAT(refusal_of(edited("basalt.json", "\"pinhole\"", "\"bal\"")), says("\"bal\""));
}

TEST(CameraFile, Camodocal) {
  const auto as = [](std::string_view model) { return edited("camodocal.yaml", "MEI", model); };
  expect_optics(as("MEI"), Unified{kMatrix, 1.4, {0.1, 0.2, 0.03, 0.04}});
  expect_optics(as("PINHOLE"), Pinhole{{401, 411, {321, 241}}, {0.1, 0.2, 0.03, 0.04}});
  expect_optics(as("PINHOLE_FULL"),
                Pinhole{{401, 411, {321, 241}}, {0.1, 0.2, 0.03, 0.04, 3, 4, 5, 6}});
  expect_optics(as("KANNALA_BRANDT"), Fisheye{{402, 412, {320, 240}}, {1, 2, 3, 4}});
  expect_optics(as("scaramuzza"), Polynomial{{1.5, 1, {322, 242}, 0.25}, {200, 0, -0.002, 0, 0}});
}

TEST(CameraFile, BoofCvCountsPixelsFromTheirCorner) {
  const Intrinsics k{400, 410, {319.5, 239.5}, 0.25};
  expect_optics(sample("boofcv.yaml"), Unified{k, 1.1, {-0.1, 0.02, 0.003, 0.004}});
  expect_optics(edited("boofcv.yaml", "omnidirectional_universal", "pinhole_radial_tangential"),
                Pinhole{k, {-0.1, 0.02, 0.003, 0.004}});
  EXPECT_THAT(refusal_of(edited("boofcv.yaml", "- 0.02", "- 0.02\n  - 0.1")),
              says("two radial terms"));
}

TEST(CameraFile, OcamCalibGivesRowsBeforeColumns) {
  const ImportedCamera camera = parse_camera_file(sample("ocamcalib.txt"), "file").value();
  EXPECT_EQ(camera.size, kSize);
  // Its own formula: this point of its plane, down and right, has this pixel and this ray.
  const auto pixel = [](double down, double right) {
    return Vec2{0.02 * down + right + 330, 1.01 * down + 0.003 * right + 230};
  };
  const auto ray = [](double down, double right) {
    return unit({right, down, 150 - 0.002 * (down * down + right * right)});
  };
  const Vec3 a = ray_of(camera.optics, pixel(200, -50)).value().direction;
  const Vec3 b = ray_of(camera.optics, pixel(-30, 290)).value().direction;
  EXPECT_NEAR(a.z, ray(200, -50).z, 1e-12);
  EXPECT_NEAR(b.z, ray(-30, 290).z, 1e-12);
  EXPECT_NEAR(cross(a, b).z, cross(ray(200, -50), ray(-30, 290)).z, 1e-12);
  EXPECT_LT(norm(a - ray(200, -50)), 0.003);
}

TEST(CameraFile, WindowsEditorsChangeNothing) {
  for (const auto& entry : std::filesystem::directory_iterator(SAMPLES "/cameras")) {
    const std::string clean = bytes_of(entry.path());
    std::string saved = "\xef\xbb\xbf";
    for (const char letter : clean) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
    expect_optics(saved, parse_camera_file(clean, "file", {.size = kSize}).value().optics,
                  {.size = kSize});
  }
}

TEST(CameraFile, AMistakeIsRefusedWithItsCause) {
  const std::string good = sample("opencv.yaml");
  EXPECT_TRUE(parse_camera_file(sample("opencv.xml"), "opencv.xml").value().size_guessed);
  EXPECT_THAT(refusal_of(good, {.size = Size{320, 240}}), says("640x480, not 320x240"));
  EXPECT_THAT(refusal_of(good, {.model = OpenCvModel::kFisheye}), says("pinhole", "--model"));
  EXPECT_THAT(refusal_of(good, {1}), says("holds 1 camera"));
  EXPECT_THAT(refusal_of(good + "image_width: 320"), says("\"image_width\" has two values"));
  for (const auto& [name, from, to, message] : std::initializer_list<std::array<const char*, 4>>{
           {"opencv.yaml", "400.", ".Nan", "camera_matrix.data[0] should be a number"},
           {"opencv.yaml", "400.", "-400.", "fx should be above 0"},
           {"opencv.yaml", "0., 0., 1.", "320., 240., 1.", "row by row"},
           {"opencv.yaml", "5.0e-03", "0, 0, 0, 0, 1, 0, 0, 0", "thin-prism"},
           {"opencv.yaml", "5.0e-03", "0, 0", "not 6"},
           {"opencv.yaml", "640", "64000", "image_width and image_height"},
           {"opencv.yaml", "1. ]", "1.", "not valid YAML"},
           {"opencv.xml", "</xi>", "", "not valid XML"},
           {"kalibr.yaml", "[400, 410, 320, 240]", "[400, 410, 320]",
            "cam0.intrinsics should be 4"},
           {"camodocal.yaml", "u0: 320", "u0: 3200", "does not hold"},
           {"ocamcalib.txt", "3 -1.5", "4 -1.5", "direct polynomial"},
           {"ocamcalib.txt", "480 640", "", "five lines"},
           {"ocamcalib.txt", "1.010000", "0", "fx should be above 0"}}) {
    EXPECT_THAT(refusal_of(edited(name, from, to)), says("bad_camera_file", "cam.yaml", message));
  }
  for (const char* other : {"", "a shopping list", "[1, 2]", R"({"format": 2})"}) {
    EXPECT_THAT(refusal_of(other), says("unknown_format", "Kalibr"));
  }
}

TEST(CameraFile, EndlessStructureIsRefused) {
  std::string nested = "<opencv_storage>";
  for (int i = 0; i < 5000; ++i) nested.insert(16, "<a>").append("</a>");
  EXPECT_THAT(refusal_of(nested + "</opencv_storage>"), says("nested"));
  EXPECT_THAT(refusal_of(std::string(5000, '[')), says("nested"));
  EXPECT_THAT(refusal_of("&a [*a]"), says("nested"));
  std::string doubling = "k0: &a0 [1, 1]\n";
  for (int i = 1; i < 25; ++i) doubling += fmt::format("k{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(refusal_of(doubling), says("too many"));
}

/// Sorted distances, in the first camera's pixels, between what two cameras make of the same pixels
/// in a round frame. A calibration chooses its own axes, so the second's are turned to fit.
std::vector<double> disagreements(const Optics& first, const Optics& second, double radius) {
  std::vector<std::pair<Vec2, Vec3>> seen;
  Mat3 normal = diagonal({});
  Vec3 pull;
  for (int y = 0; y < 512; y += 8) {
    for (int x = 0; x < 512; x += 8) {
      const Vec2 pixel{1.0 * x, 1.0 * y};
      if (norm(pixel - Vec2{255.5, 255.5}) > radius) continue;
      const Vec3 ray = ray_of(second, pixel).value().direction;
      normal = normal + Mat3{} + outer(ray, -1 * ray);
      pull = pull + cross(ray, ray_of(first, pixel).value().direction);
      seen.emplace_back(pixel, ray);
    }
  }
  const Mat3 turn = rotation(inverse(normal) * pull);
  std::vector<double> distances;
  distances.reserve(seen.size());
  for (const auto& [pixel, ray] : seen) {
    distances.push_back(norm(pixel_of(first, turn * ray).value() - pixel));
  }
  std::ranges::sort(distances);
  return distances;
}

TEST(CameraFile, FourModelsOfOneRealCameraAgree) {
  const std::filesystem::path folder = SAMPLES "/../../../../shared/data/omni/calibration-files";
  if (!exists(folder)) GTEST_SKIP() << "../shared, with the real files, is absent";
  const std::array<std::string, 4> names{"basalt-double-sphere", "basalt-eucm",
                                         "kalibr-equidistant", "kalibr-omni"};
  for (const int camera : {0, 1}) {
    const auto optics = [&](const std::string& name) {
      const std::string file = name + (name.starts_with("basalt") ? "-tumvi.json" : "-tumvi.yaml");
      return parse_camera_file(bytes_of(folder / file), file, {camera}).value().optics;
    };
    for (std::size_t i = 0; i < names.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const std::vector<double> pixels = disagreements(optics(names[j]), optics(names[i]), 256);
        const double median = pixels[pixels.size() / 2];
        fmt::print("camera {}, {} and {}: median {:.3f} px, worst {:.3f} px\n", camera, names[j],
                   names[i], median, pixels.back());
        EXPECT_LT(median, 0.4);
        EXPECT_LT(pixels.back(), 1);
      }
    }
  }
}

}  // namespace
}  // namespace ocellus
