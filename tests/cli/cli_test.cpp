// The program as users run it, on rendered frames.

#include "cli/json_lines.hpp"
#include "cli/program.hpp"
#include "formats/refusal.hpp"
#include "io/pictures.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/formats/overlay.hpp"
#include "ocellus/io/profile_file.hpp"
#include "ocellus/sim/render.hpp"

namespace ocellus {
namespace {

namespace fs = std::filesystem;
using ::testing::Contains;
using ::testing::IsEmpty;

constexpr int kFrames = 4;
constexpr Size kSize{400, 300};
const std::string kCalibrate = "calibrate frames --field rcj-2026 -o robot.json ";
const std::string kRun = "run --profile robot.json ";

/// Starts with `frames/0.png` and so on, and with their colours in `robot.json`.
class Calibrated : public Program {
 protected:
  void SetUp() override {
    Program::SetUp();
    const sim::World world =
        sim::draw_world(preset_field("rcj-2026").value(), View::kMirror, kSize, 1);
    for (int i = 0; i < kFrames; ++i) {
      scenes.push_back(sim::render(world, sim::draw_moment(world, i)));
      put(fmt::format("frames/{}.png", i), encode_png(scenes.back().frame).value());
    }
    succeed(kCalibrate + "--colors-only");
  }

  std::vector<sim::Rendering> scenes;
};

TEST_F(Program, ExplainsItself) {
  EXPECT_THAT(succeed("--version"), ::testing::MatchesRegex("ocellus [0-9.]+\n"));
  for (const std::string command : {"", "calibrate", "run", "field", "field show", "field list"}) {
    EXPECT_THAT(succeed(command + " --help"), says("Example:\n  ocellus " + command));
  }
}

TEST_F(Program, WrongUsageGivesStatusTwo) {
  for (const auto& [arguments, message] :
       std::initializer_list<std::pair<std::string, std::string>>{
           {"", "calibrate"},
           {"calibrat", "calibrat"},
           {"field", "field --help"},
           {"calibrate frames -o robot.json", "--field"},
           {kRun, "SOURCE"},
           {kRun + "-", "--raw"},
           {kRun + "a --raw 640x480", "WxH:FORMAT"},
           {kRun + "a --range full", "--raw"},
           {kRun + "a --threads -1", "--threads"},
           {kCalibrate + "--view sideways", "mirror|overhead|forward"},
           {kCalibrate + "--height nan", "--height"},
           {kCalibrate + "- --raw 64x64:rgb --report r.html", "twice"}}) {
    EXPECT_THAT(refuse(arguments, 2), says(message));
  }
}

TEST_F(Program, ShowsFields) {
  EXPECT_THAT(succeed("field list"), says("rcj-2026", "2.43 x 1.82", "vsss"));
  EXPECT_EQ(parse_field(succeed("field show spl"), "shown").value(), preset_field("spl").value());
  EXPECT_THAT(refuse("field show rcj"), says("rcj-2026"));
}

TEST_F(Calibrated, FindsTheBallAndLabelsTheFloor) {
  const Json learned = Json::parse(succeed(kCalibrate + "--json --colors-only"));
  EXPECT_THAT(learned["learned"], Contains("orange"));
  EXPECT_EQ(learned["learned"].size() + learned["unseen"].size(), 6);
  EXPECT_EQ(learned["geometry"], false);

  const auto lines = json_lines(succeed(kRun + "frames --json --stills --labels l --overlay o"));
  ASSERT_EQ(lines.size(), kFrames);
  EXPECT_EQ(lines[2]["frame"], 2);
  EXPECT_EQ(lines[2]["source"], "2.png");
  EXPECT_EQ(lines[2]["pose"], nullptr);
  EXPECT_EQ(lines[2]["localisation"]["status"], "lost");
  int balls = 0;
  for (int i = 0; i < kFrames; ++i) {
    for (const sim::TrueObject& truth : scenes[i].truth.objects) {
      for (const Json& seen : lines[i]["objects"]) {
        balls += truth.name == "ball" && seen["kind"] == "ball" &&
                 norm(Vec2{seen["pixel"][0], seen["pixel"][1]} - truth.pixel) < 4;
      }
    }
  }
  EXPECT_GE(balls, kFrames / 2);

  EXPECT_EQ(bytes_of("l/classes.json"),
            R"(["unknown","field","white","black","orange","yellow","blue"])"
            "\n");
  const Rgb floor = label_colors(load_profile("robot.json").value())[1];
  const RgbImage labels = to_rgb(load_picture("l/0.png").value().image.view());
  const auto truth = scenes[0].truth.labels.values();
  int agreed = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    agreed += truth[i] == 1 && labels.values()[i] == floor;
  }
  EXPECT_GT(agreed, 0.8 * static_cast<double>(std::ranges::count(truth, 1)));
  EXPECT_EQ(load_picture("o/3.png").value().image.size(), kSize);
  EXPECT_THAT(succeed(kRun + "frames --stills"), says("confidence", "ball", "3.png"));
}

TEST_F(Calibrated, EverySourceAndThreadCountGivesTheSame) {
  EXPECT_EQ(Json::parse(succeed(kCalibrate + "--json"))["geometry"], true);
  ffmpeg("-i frames/%d.png -c:v ffv1 a.mkv -f rawvideo -pix_fmt bgr24 a.raw");
  const auto objects = [&](const std::string& source) {
    Json all;
    const std::string lines = succeed(kRun + "--json --stills " + source);
    for (const Json& line : json_lines(lines)) all += line["objects"];
    return all;
  };
  const Json expected = objects("frames --threads 1");
  for (const char* source : {"frames --threads 4", "a.mkv", "- --raw 400x300:bgr <a.raw"}) {
    EXPECT_EQ(objects(source), expected) << source;
  }
  succeed("calibrate a.mkv --field rcj-2026 -o video.json --threads 1");
  EXPECT_TRUE(bytes_of("video.json") == bytes_of("robot.json"));
}

TEST_F(Calibrated, RawYuvHasTheRangeThatIsGiven) {
  ffmpeg("-i frames/0.png -vf scale=out_range=pc -f rawvideo -pix_fmt yuyv422 a.raw");
  succeed(kRun + "frames/0.png --overlay png");
  const auto error_with = [&](const std::string& range) {
    succeed(kRun + "a.raw --raw 400x300:yuyv --overlay raw " + range);
    const RgbImage a = to_rgb(load_picture("png/0.png").value().image.view());
    const RgbImage b = to_rgb(load_picture("raw/a_000000.png").value().image.view());
    int sum = 0;
    for (std::size_t i = 0; i < a.values().size(); ++i) {
      sum += std::abs(a.values()[i].g - b.values()[i].g);
    }
    return sum;
  };
  EXPECT_LT(error_with("--range full"), error_with(""));
}

TEST_F(Calibrated, TheMountingHoldsUntilGivenAnew) {
  succeed(kCalibrate + "--forward LEFT --flipped --height 0.12 --colors-only");
  succeed(kCalibrate + "--seed 2");
  CameraSetup camera = load_profile("robot.json").value().camera;
  EXPECT_EQ(std::tuple(camera.forward, camera.flipped, camera.height),
            std::tuple(Forward::kLeft, true, 0.12));
  succeed(kCalibrate + "--forward down --no-flipped --colors-only");
  camera = load_profile("robot.json").value().camera;
  EXPECT_EQ(std::tuple(camera.forward, camera.flipped, camera.height),
            std::tuple(Forward::kDown, false, 0.12));
}

TEST_F(Calibrated, AProfileWithOnlyACameraIsRefused) {
  succeed("mirror design sphere -o camera.json");
  EXPECT_THAT(refuse("run frames --profile camera.json"), testing::HasSubstr("only a camera"));
}

TEST_F(Calibrated, HintsCanSwapTheGoals) {
  std::string hints = "image,x,y,label\n";
  std::optional<Rgb> yellow;
  for (int i = 0; i < kFrames; ++i) {
    for (const sim::TrueObject& object : scenes[i].truth.objects) {
      if (object.name == "ball" || object.area < 100) continue;
      const int x = static_cast<int>(object.pixel.x);
      const int y = static_cast<int>(object.pixel.y);
      hints +=
          fmt::format("{}.png,{},{},{}\n", i, x, y, object.name == "blue_goal" ? "yellow" : "blue");
      if (object.name == "yellow_goal") yellow = scenes[i].frame(x, y);
    }
  }
  put("hints.csv", hints);
  succeed(kCalibrate + "--hints hints.csv --colors-only");
  const Profile profile = load_profile("robot.json").value();
  EXPECT_EQ(profile.field.name_of(profile.palette.table[yellow.value()]), "blue");
}

TEST_F(Calibrated, TheReportShowsEveryFrame) {
  fs::rename("frames/1.png", "frames/<b>\xe9.png");
  put("plain.yaml",
      "colors: {mat: green, tape: white}\nfloor: {color: mat}\nlines: {color: tape}\n");
  EXPECT_THAT(succeed("calibrate frames --field plain.yaml -o robot.json --report r.html"),
              says("from 4 frames", "r.html"));
  EXPECT_EQ(shell("grep -c 'data:image/jpeg' r.html").out, "4\n");
  EXPECT_THAT(bytes_of("r.html"), says("&#60;b&#62;", "no_geometry"));
  EXPECT_EQ(json_lines(succeed(kRun + "frames --json --labels l")).size(), kFrames);
}

TEST_F(Calibrated, BadFramesAreRefusedByNameAndTheProfileStays) {
  const std::string before = bytes_of("robot.json");
  const std::string jpeg = encode_jpeg(scenes[0].frame, 90).value();
  ffmpeg("-i frames/0.png -pix_fmt gray grey.png");
  for (const auto& [bytes, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {first_half(jpeg), "damaged"},
           {"", "empty"},
           {bytes_of("grey.png"), "grey"},
           {jpeg_declaring({30000, 30000}), "too large"},
           {jpeg_declaring({4090, 4090}), "damaged"},
           {ppm_of(gradient({320, 240})), "320x240"},
           {with_orientation(jpeg, 6), "EXIF"}}) {
    put("frames/9.jpg", bytes);
    for (const std::string& command : {kCalibrate + "--seed 5", kRun + "frames"}) {
      EXPECT_THAT(refuse(command), says("frames/9.jpg", message));
    }
  }
  for (const std::string& command : {kCalibrate, kRun + "frames"}) {
    EXPECT_THAT(refuse(command), says("300x400", "400x300"));
  }
  EXPECT_TRUE(bytes_of("robot.json") == before);
}

TEST_F(Calibrated, OutputsNeverOverwriteInputsOrEachOther) {
  const std::string before = shell("cksum frames/* robot.json").out;
  for (const std::string& arguments :
       {kRun + "frames --labels frames/", kRun + "frames/0.png --overlay ./frames",
        kCalibrate + "--report frames/1.png",
        std::string("calibrate frames --field rcj-2026 -o frames/1.png")}) {
    EXPECT_THAT(refuse(arguments), says("is one of the inputs"));
  }
  refuse(kCalibrate + "--report ./robot.json", 2);
  refuse(kRun + "frames --labels out --overlay out/", 2);
  EXPECT_EQ(shell("cksum frames/* robot.json").out, before);

  put("0.jpg", bytes_of("frames/1.png"));
  succeed(kRun + "frames/0.png 0.jpg --overlay out");
  EXPECT_EQ(shell("LC_ALL=C ls out").out, "0.png\n0~2.png\n");
}

TEST_F(Calibrated, TroubleWithTheSystemIsReported) {
  EXPECT_THAT(refuse(kRun + "frames >/dev/full"), says("No space left"));
  const std::string program = "'" PROGRAM "' " + kRun;
  const Outcome piped =
      shell("(" + program + "/dev/zero --raw 400x300:rgb; echo $? >&2) | head -1");
  EXPECT_THAT(piped.err, says("Broken pipe\n1\n"));

  const Outcome full = shell("ulimit -f 2; " + program + "frames --overlay o");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, says("cannot write o/0.png"));
  EXPECT_THAT(shell("ls -A o").out, IsEmpty());

  put("a.mp4", "a video");
  EXPECT_THAT(shell("PATH=. " + program + "a.mp4").err, says("a.mp4", "install ffmpeg"));
}

TEST_F(Calibrated, ALongStreamTakesNoMoreMemory) {
  const auto peak_mb = [&](int frames) {
    const Outcome outcome =
        shell(fmt::format("head -c {} /dev/zero | '" PROGRAM "' {} - --raw 400x300:rgb",
                          frames * 400 * 300 * 3, kRun));
    EXPECT_EQ(std::ranges::count(outcome.out, '\n'), frames + 1);
    return outcome.peak_mb;
  };
  EXPECT_LT(peak_mb(2000), peak_mb(1000) + 20);
}

}  // namespace
}  // namespace ocellus
