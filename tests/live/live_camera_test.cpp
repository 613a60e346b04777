#include "ocellus/io/live_camera.hpp"

#include <numbers>
#include <thread>

#include "io/scratch.hpp"
#include "ocellus/core/statistics.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/io/camera_feed.hpp"
#include "ocellus/sim/render.hpp"

namespace ocellus {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Size kSize{64, 48};
constexpr const char* kDevice = "/dev/video0";
const CameraOptions kQuick{.mode = {.rate = 200}};

void pause(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

Rgb painted(int x, int y) {
  return {static_cast<std::uint8_t>(20 + 2 * x), static_cast<std::uint8_t>(20 + 2 * y),
          static_cast<std::uint8_t>(150 - x - y)};
}

/// Settings under which the fake shows its picture as it is.
SensorSettings plain_settings() {
  return {"v4l2",
          {{"auto_exposure", 1.0},
           {"exposure_time_absolute", 30.0},
           {"white_balance_automatic", 0.0},
           {"fps", 200.0}}};
}

int worst_error(const ImageView& image) {
  int worst = 0;
  for (int y = 0; y < kSize.height; ++y) {
    for (int x = 0; x < kSize.width; ++x) {
      const Rgb a = rgb_at(image, x, y);
      const Rgb b = painted(x, y);
      worst = std::max({worst, std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
    }
  }
  return worst;
}

class Webcam : public Scratch {
 protected:
  void SetUp() override {
    Scratch::SetUp();
    ::setenv("FAKE_V4L2", std::filesystem::current_path().c_str(), 1);
    std::string ppm = fmt::format("P6 {} {} 255\n", kSize.width, kSize.height);
    for (int i = 0; i < kSize.width * kSize.height; ++i) {
      const Rgb color = painted(i % kSize.width, i / kSize.width);
      for (const std::uint8_t level : {color.r, color.g, color.b}) ppm += static_cast<char>(level);
    }
    put("scene.ppm", ppm);
  }

  /// A file's time tells the fake that it is another camera.
  void plug(const std::string& facts, const std::string& name = "video0") {
    put("draft", fmt::format("scene {}/scene.ppm\n{}\n", std::getenv("FAKE_V4L2"), facts));
    std::filesystem::last_write_time(
        "draft", std::filesystem::file_time_type(std::chrono::seconds(++plugged_)));
    std::filesystem::rename("draft", name);
  }

  static LiveCamera open(const CameraOptions& options = kQuick) {
    Result<LiveCamera> camera = LiveCamera::open(kDevice, options);
    if (!camera) throw std::runtime_error(camera.error().message);
    return *std::move(camera);
  }

  static std::string format_of(LiveCamera camera) {
    return std::get<std::string>(camera.settings().values.at("format"));
  }

  /// The next news of one camera that has, or lacks, a frame.
  static CameraFeed::News await(CameraFeed& feed, int camera, bool frame) {
    for (const double end = camera_clock() + 30; camera_clock() < end;) {
      const std::span<const CameraFeed::News> all = feed.next().value();
      for (const CameraFeed::News& news : all) {
        if (news.camera == camera && (news.frame != nullptr) == frame) return news;
      }
    }
    throw std::runtime_error("no such news came");
  }

  Frame frame_;

 private:
  int plugged_ = 0;
};

TEST_F(Webcam, GivesThePixelsInWhateverLayoutTheDriverGrants) {
  for (const char* facts : {"formats YUYV:200", "formats YUYV:200\npadding 24\nrange full",
                            "formats NV12:200\npadding 64", "formats NV12:200\nrange jpeg",
                            "formats H264:200 MJPG:200", "formats MJPG:200\nfiller 1"}) {
    plug(facts);
    LiveCamera camera = open({.mode = {Size{640, 480}}, .settings = plain_settings()});
    ASSERT_TRUE(camera.read(frame_));
    ASSERT_EQ(frame_.image.size(), kSize);
    EXPECT_LE(worst_error(frame_.image.view()), 5) << facts;
    ASSERT_EQ(camera.notes().size(), 1U) << facts;
    EXPECT_THAT(camera.notes()[0].message, HasSubstr("size is 64,48, not 640,480"));
  }
}

TEST_F(Webcam, TakesJpegOnlyToReachTheRateOrWhenAsked) {
  plug("formats MJPG:200 YUYV:100");
  EXPECT_EQ(format_of(open({.mode = {.rate = 100}})), "yuyv");
  EXPECT_EQ(format_of(open({.mode = {.rate = 200}})), "mjpeg");
  EXPECT_EQ(format_of(open({.mode = {.format = "mjpeg", .rate = 100}})), "mjpeg");
  const LiveCamera camera = open({.mode = {.format = "nv12", .rate = 100}});
  EXPECT_THAT(camera.notes().at(0).message, HasSubstr("format is yuyv, not nv12"));
}

TEST_F(Webcam, NamesWhatIsWrongWithADevice) {
  const auto refusal = [&](const std::string& facts) {
    plug(facts);
    const Problem problem = LiveCamera::open(kDevice).error();
    return problem.code + ' ' + problem.message;
  };
  EXPECT_EQ(refusal(""), "source_lost /dev/video0: the camera is not plugged in");
  EXPECT_THAT(refusal("formats YUYV:30\nbusy 1"),
              AllOf(HasSubstr("source_lost"), HasSubstr("another program")));
  EXPECT_THAT(refusal("formats YUYV:30\nnode metadata"),
              AllOf(HasSubstr("bad_camera"), HasSubstr("index0")));
  EXPECT_THAT(refusal("formats RG10:30 H264:30"),
              AllOf(HasSubstr("bad_camera"), HasSubstr("RG10, H264")));
  EXPECT_THAT(LiveCamera::open("v4l2:scene.ppm").error().message, HasSubstr("no V4L2 device"));
}

TEST_F(Webcam, TimesFramesByTheSensorAndSkipsThoseThatWaited) {
  plug("formats YUYV:50");
  LiveCamera camera = open({.mode = {.rate = 50}});
  ASSERT_TRUE(camera.read(frame_));
  const double first = frame_.time;
  const std::int64_t unused = camera.counts().unused();
  pause(0.2);  // Its three buffers fill, and the driver drops the rest.
  const double asked_at = camera_clock();
  ASSERT_TRUE(camera.read(frame_));
  EXPECT_GT(frame_.time, asked_at - 0.021);
  const double periods = 50 * (frame_.time - first);
  EXPECT_NEAR(periods, std::round(periods), 1e-3);
  EXPECT_GE(camera.counts().skipped, 3);
  EXPECT_GE(camera.counts().dropped, 5);
  EXPECT_EQ(camera.counts().unused() - unused, std::lround(periods) - 1);
}

TEST_F(Webcam, TakesNoTimeFromAnotherClock) {
  plug("formats YUYV:200\nclock unknown");
  const double before = camera_clock();
  ASSERT_TRUE(open().read(frame_));
  EXPECT_THAT(frame_.time, AllOf(testing::Ge(before), testing::Le(camera_clock())));
}

TEST_F(Webcam, CountsLostAndDamagedFramesAndNeverGivesOne) {
  for (const char* facts : {"formats YUYV:200\nshort 2", "formats NV12:200\nflagged 2",
                            "formats MJPG:200\nshort 2\nfiller 1", "formats YUYV:200\nlose 2"}) {
    plug(facts);
    LiveCamera camera = open({.settings = plain_settings()});
    const bool lost = std::string_view(facts).ends_with("lose 2");
    for (int i = 0; i < 1000 && (lost ? camera.counts().dropped : camera.counts().damaged) < 3;
         ++i) {
      ASSERT_TRUE(camera.read(frame_));
      ASSERT_LE(worst_error(frame_.image.view()), 5) << facts;
    }
    EXPECT_GE(lost ? camera.counts().dropped : camera.counts().damaged, 3) << facts;
  }
}

TEST_F(Webcam, RestoresWhatWasSetAndSaysWhatItCannot) {
  plug("formats YUYV:200");
  SensorSettings saved;
  {
    LiveCamera camera = open();
    EXPECT_NEAR(camera.dials().longest, 0.005, 1e-9);
    ASSERT_TRUE(camera.set({.time = 0.00123, .gain = 0.1, .warmth = 0.333}));
    EXPECT_TRUE(camera.lock());
    saved = camera.settings();
  }
  EXPECT_EQ(settings_text(saved),
            "auto_exposure=1 exposure_time_absolute=12 focus_automatic_continuous=0 format=yuyv "
            "fps=200 gain=40 saturation=128 size=64,48 white_balance_automatic=0 "
            "white_balance_temperature=4030");
  plug("formats YUYV:200");
  EXPECT_EQ(open({.settings = saved}).settings(), saved);
  EXPECT_THAT(open({.settings = saved}).notes(), IsEmpty());

  plug("formats NV12:200\nwithout gain");
  saved.values["saturation"] = 1e30;
  EXPECT_THAT(
      open({.settings = saved}).notes().at(0).message,
      HasSubstr("format is nv12, not yuyv; gain cannot be set; saturation is 255, not 1e+30"));
  saved.driver = "openmv";
  EXPECT_THAT(open({.settings = saved}).notes().at(0).message, HasSubstr("they are for openmv"));
}

TEST_F(Webcam, SaysWhatStaysAutomatic) {
  plug("formats YUYV:200\nstubborn 1");
  EXPECT_THAT(open().lock().error().message, HasSubstr("will not switch off auto_exposure,"));
}

TEST_F(Webcam, IsLostWhileUnpluggedAndComesBackWithItsSettings) {
  plug("formats YUYV:200", "video2");
  std::vector<std::string> codes;
  CameraFeed feed(
      {{"/dev/v4l/by-id/video0", {.settings = plain_settings()}}, {"/dev/video2", kQuick}},
      [&](const Problem& note) { codes.push_back(note.code); });
  double last_time = 0;
  for (int round = 0; round < 2; ++round) {
    EXPECT_GT(await(feed, 0, false).time, last_time);
    await(feed, 1, true);
    plug("formats YUYV:200");
    const CameraFeed::News back = await(feed, 0, true);
    EXPECT_LE(worst_error(back.frame->image.view()), 5);
    last_time = back.time;
    std::filesystem::remove("video0");
  }
  EXPECT_THAT(
      codes, testing::IsSupersetOf({"source_lost", "source_found", "source_lost", "source_found"}));
}

TEST_F(Webcam, FeedsASlowReaderTheNewestFrame) {
  plug("formats YUYV:200");
  CameraFeed feed({{kDevice, kQuick}});
  const std::int64_t first = *await(feed, 0, true).frame->number;
  while (feed.counts(0).skipped < 10) pause(0.01);
  EXPECT_GT(*await(feed, 0, true).frame->number, first + 10);
  EXPECT_EQ(feed.counts(0).used, 2);
}

TEST_F(Webcam, OfAnotherSizeThanTheProfilesEndsTheFeed) {
  plug("formats YUYV:200");
  CameraFeed feed({{kDevice, {.needed_size = Size{320, 240}}}});
  Result<std::span<const CameraFeed::News>> news;
  while (news) news = feed.next();
  EXPECT_THAT(news.error().message,
              HasSubstr("gives 64x48, but the profile was calibrated on 320x240"));
}

// Choosing the exposure.

/// A parked robot's camera, with a rolling shutter. `light` is how much too bright the lines would
/// be at 5 ms and the least gain.
class ModelSensor final : public Sensor {
 public:
  struct Venue {
    double light = 1;
    double cast = 1;   ///< Red over green, and green over blue.
    double hertz = 0;  ///< Of the lamps' pulses.
    double rate = 30;
    bool window = false;
  };

  explicit ModelSensor(const Venue& venue) : venue_(venue) {}

  static const sim::Rendering& scene() {
    static const sim::Rendering rendering = [] {
      sim::World world = sim::draw_world(field(), View::kForward, {208, 160}, 4);
      world.sensor.gain = 0.4F * world.sensor.gain;
      return sim::render(world, sim::draw_moment(world, 1));
    }();
    return rendering;
  }
  static Field field() { return preset_field("rcj-2020").value(); }

  Dials dials() override { return {1e-4, 1 / venue_.rate, true, 0.5}; }

  Result<> set(const Exposure& exposure) override {
    exposure_ = exposure;
    frames_ += 5;
    return {};
  }

  Result<TimedFrame> frame() override {
    const double now = ++frames_ / venue_.rate;
    const double level = 2 * venue_.light * exposure_.time / 0.005 * std::pow(16, exposure_.gain);
    const double cast = venue_.cast * std::exp2(1 - 2 * exposure_.warmth);
    image_ = scene().frame;
    for (int y = 0; y < image_.height(); ++y) {
      const double lamp =
          venue_.window && y < 12 ? 1e6 : level * pulse(now + 0.025 * y / image_.height());
      const double green = std::pow(lamp, 1 / 2.2);
      const double tilt = std::pow(cast, 1 / 2.2);
      const auto byte = [](double value) {
        return static_cast<std::uint8_t>(std::min(value, 255.0));
      };
      for (Rgb& pixel : std::span(image_.row(y), image_.width())) {
        pixel = {byte(pixel.r * green * tilt), byte(pixel.g * green), byte(pixel.b * green / tilt)};
      }
    }
    return TimedFrame{view_of(image_), now};
  }

  /// A quantile, over the pixels that truly have a class.
  template <class Measure>
  double of(std::string_view name, double share, Measure measure) {
    const Label label = *field().label_of(name);
    std::vector<double> values;
    for (std::size_t i = 0; i < image_.values().size(); ++i) {
      if (scene().truth.labels.values()[i] == label) values.push_back(measure(image_.values()[i]));
    }
    EXPECT_GT(values.size(), 10U) << name;
    return quantile(values, share);
  }
  double peak(std::string_view name) {
    return of(name, 0.9, [](Rgb c) { return std::max({c.r, c.g, c.b}); });
  }

 private:
  /// The mean over the exposure of lamps that swing by 40%.
  [[nodiscard]] double pulse(double start) const {
    if (venue_.hertz == 0) return 1;
    const double omega = 2 * std::numbers::pi * venue_.hertz;
    return 1 + 0.4 * (std::sin(omega * (start + exposure_.time)) - std::sin(omega * start)) /
                   (omega * exposure_.time);
  }

  Venue venue_;
  Exposure exposure_;
  RgbImage image_;
  int frames_ = 0;
};

std::vector<std::string> codes_of(const ExposureChoice& choice) {
  std::vector<std::string> codes(choice.problems.size());
  std::ranges::transform(choice.problems, codes.begin(), &Problem::code);
  return codes;
}

void expect_well_exposed(ModelSensor& sensor) {
  const double brightest = std::max(sensor.peak("white"), sensor.peak("orange"));
  EXPECT_THAT(brightest, AllOf(testing::Gt(170), testing::Lt(245)));
}

TEST(Exposure, IsShortUnclippedAndNeutralWhateverAWindowDoes) {
  for (const ModelSensor::Venue venue :
       {ModelSensor::Venue{.light = 8, .cast = 1.4}, {.light = 0.4, .cast = 0.7, .window = true}}) {
    ModelSensor sensor(venue);
    const ExposureChoice choice = choose_exposure(sensor, ModelSensor::field()).value();
    EXPECT_THAT(codes_of(choice), IsEmpty());
    EXPECT_LE(choice.exposure.time, 0.005);
    EXPECT_FALSE(choice.half_cycle);
    EXPECT_EQ(choice.exposure.gain > 0, venue.light < 1);
    expect_well_exposed(sensor);
    EXPECT_NEAR(sensor.of("white", 0.5, [](Rgb c) { return (c.r + 1.0) / (c.b + 1); }), 1, 0.05);
  }
}

TEST(Exposure, LastsWholeHalfCyclesOfLampsThatFlicker) {
  for (const double hertz : {100, 120}) {
    ModelSensor sensor({.light = 0.3, .hertz = hertz});
    const ExposureChoice choice = choose_exposure(sensor, ModelSensor::field()).value();
    EXPECT_DOUBLE_EQ(choice.exposure.time, 1 / hertz);
    EXPECT_EQ(choice.half_cycle, 1 / hertz);
    expect_well_exposed(sensor);
  }
}

TEST(Exposure, SaysWhatItCannotMend) {
  ModelSensor glaring({.light = 4, .hertz = 100});
  EXPECT_THAT(codes_of(choose_exposure(glaring, ModelSensor::field()).value()),
              ElementsAre("flicker"));
  expect_well_exposed(glaring);
  ModelSensor dim({.light = 0.06});
  EXPECT_THAT(codes_of(choose_exposure(dim, ModelSensor::field()).value()),
              ElementsAre("long_exposure"));
  ModelSensor capped({.light = 0});
  EXPECT_THAT(codes_of(choose_exposure(capped, ModelSensor::field()).value()),
              Contains("too_dark"));
}

}  // namespace
}  // namespace ocellus
