#include <gtest/gtest.h>

#include <filesystem>
#include <functional>

#include "ocellus/core/random.hpp"
#include "ocellus/io/frame_source.hpp"
#include "support/allocations.hpp"
#include "support/flickering.hpp"
#include "support/raw_frame.hpp"

namespace ocellus::test {
namespace {

constexpr Size kSize{208, 160};
constexpr Label kFloor = 1;
constexpr double kTurn = 2 * std::numbers::pi;
constexpr Twist kDriving{0.5, 0.1, 1.2};

TEST(Flicker, TheExposureThatItNamesCuresASimulatedRobot) {
  const Field field = preset_field("rcj-2026").value();
  for (const View view : {View::kMirror, View::kForward}) {
    const sim::World world = sim::draw_world(field, view, kSize, 4, {.hard_shadow = true});
    const Profile profile = calibrate_colors(field, render_frames(world, 4)).value().profile;
    for (sim::Flicker lamps : {sim::Flicker{0.5, 100}, sim::Flicker{0.6, 120},
                               sim::Flicker{.depth = 0.3, .readout_time = 0}}) {
      const auto diagnosis = FlickerRig(world, profile, lamps).watch(5, kDriving);
      ASSERT_TRUE(diagnosis) << lamps.hertz << ' ' << lamps.readout_time;
      EXPECT_DOUBLE_EQ(diagnosis->exposure, 1 / lamps.hertz);
      lamps.exposure_time = diagnosis->exposure;
      EXPECT_FALSE(FlickerRig(world, profile, lamps).watch(4, kDriving));
    }
  }
}

/// A green floor below a grey wall, with some noise.
struct Film {
  /// What the floor alone, and what everything, is multiplied by at a row and a time.
  using Gain = std::function<double(int y, double time)>;
  Gain paint = [](int, double) { return 1; };
  Gain light = [](int, double) { return 1; };
  double rate = 30;
  PixelFormat format = PixelFormat::kRgb;

  /// The diagnosis after each frame.
  [[nodiscard]] std::vector<std::optional<FlickerDiagnosis>> watched(int frames) const {
    constexpr int kHorizon = 42;
    const int step = FloorOutline::step_for(kSize);
    LabelImage grid({kSize.width / step, kSize.height / step}, kFloor);
    std::fill_n(grid.row(0), kHorizon / step * grid.width(), kUnknown);
    Random random(1);
    RgbImage image(kSize);
    FlickerWatch watch;
    std::vector<std::optional<FlickerDiagnosis>> diagnoses(frames);
    for (int i = 0; i < frames; ++i) {
      for (int y = 0; y < kSize.height; ++y) {
        const double gain = light(y, i / rate) * (y < kHorizon ? 1 : paint(y, i / rate));
        const auto level = [&](int plain) { return static_cast<std::uint8_t>(gain * plain); };
        const Rgb color = y < kHorizon ? Rgb{level(130), level(130), level(130)}
                                       : Rgb{level(50), level(130), level(60)};
        for (Rgb& pixel : std::span(image.row(y), kSize.width)) {
          pixel = color;
          pixel.g += random.below(9) - 4;
        }
      }
      const std::optional<RawFrame> raw =
          format == PixelFormat::kRgb
              ? std::nullopt
              : std::make_optional<RawFrame>(image, RawFrame::Layout{format});
      const std::size_t before = allocations();
      diagnoses[i] = watch.update(raw ? raw->view() : view_of(image), i / rate, grid, kFloor);
      EXPECT_EQ(allocations(), before);
    }
    return diagnoses;
  }

  [[nodiscard]] bool ever_flickers() const {
    return std::ranges::any_of(watched(115), [](const auto& found) { return found.has_value(); });
  }
};

Film::Gain mains(double hertz, double readout, double depth = 0.2) {
  return [=](int y, double time) {
    return 1 + depth * std::cos(kTurn * hertz * (time + readout * y / kSize.height));
  };
}

TEST(Flicker, DepthAndExposureFollowTheLampsAndTheFrameRate) {
  struct Case {
    double hertz, readout, rate, exposure;
    PixelFormat format = PixelFormat::kRgb;
  };
  for (const auto& [hertz, readout, rate, exposure, format] :
       std::initializer_list<Case>{{100, 0.02, 30, 0.01, PixelFormat::kYuyv},
                                   {120, 0.025, 30, 1.0 / 120, PixelFormat::kRggb},
                                   {120, 0.025, 29.5, 1.0 / 120},
                                   {100, 0.03, 25, 0.01},
                                   {120, 0, 25, 1.0 / 120},
                                   {100, 0.01, 60, 0.01},
                                   {100, 0.03, 20, 0.05},
                                   {120, 0.03, 20, 0.05}}) {
    const auto found =
        Film{.light = mains(hertz, readout), .rate = rate, .format = format}.watched(34).back();
    ASSERT_TRUE(found) << hertz << ' ' << rate;
    EXPECT_NEAR(found->depth, 0.2, 0.04) << hertz << ' ' << rate;
    EXPECT_DOUBLE_EQ(found->exposure, exposure) << hertz << ' ' << rate;
  }
}

TEST(Flicker, ADiagnosisLastsAsLongAsTheFlicker) {
  const auto diagnoses = Film{.light = [](int y, double time) {
                           return time > 1 && time < 6 ? mains(100, 0.02)(y, time) : 1;
                         }}.watched(300);
  EXPECT_FALSE(diagnoses[30]);
  for (int i = 100; i < 180; ++i) EXPECT_TRUE(diagnoses[i]) << i;
  EXPECT_FALSE(diagnoses.back());
}

TEST(Flicker, StripesShadowsAndStepsAreNone) {
  // In periods a second. At 10 they pass as the bands of 100 Hz would.
  for (const double speed : {0.0, 1.0, 10.0}) {
    const auto wave = [=](int y, double time) {
      return std::cos(kTurn * (y / 50.0 + speed * time));
    };
    EXPECT_FALSE(Film{[&](int y, double t) { return wave(y, t) > 0 ? 1.1 : 0.9; }}.ever_flickers())
        << speed;
    EXPECT_FALSE(Film{[&](int y, double t) { return 1 + 0.15 * wave(y, t); }}.ever_flickers())
        << speed;
  }
  const auto shadow = [](int y, double time) {
    return std::abs(y - 60 * time - 40) < 25 ? 0.6 : 1;
  };
  EXPECT_FALSE(Film{.light = shadow}.ever_flickers());
  const auto steps = [](int, double time) { return std::fmod(time, 0.9) < 0.3 ? 0.6 : 1.2; };
  EXPECT_FALSE(Film{.light = steps}.ever_flickers());
}

TEST(Flicker, RealSequencesHaveNone) {
  const std::filesystem::path data = SHARED_DIR "/data";
  if (!std::filesystem::exists(data)) GTEST_SKIP() << data << " is absent";
  for (const char* name : {"color/humanoid-2013", "omni/soccer-msl-minho",
                           "omni/places-corridor/ref", "omni/places-corridor/query"}) {
    // With no colours to go by, the lower half is taken for floor. A new watch starts at every
    // frame.
    std::vector<FlickerWatch> watches;
    FrameSource source = FrameSource::open(std::array{data / name}, {}).value();
    EXPECT_TRUE(source.for_each([&](const Frame& frame) -> Result<> {
      const ImageView& image = frame.image.view();
      const int step = FloorOutline::step_for(image.size);
      LabelImage grid({image.size.width / step, image.size.height / step}, kFloor);
      std::fill_n(grid.row(0), grid.values().size() / 2, kUnknown);
      watches.emplace_back();
      for (FlickerWatch& watch : watches) {
        EXPECT_FALSE(watch.update(image, frame.time, grid, kFloor)) << frame.name();
      }
      return {};
    }));
  }
}

}  // namespace
}  // namespace ocellus::test
