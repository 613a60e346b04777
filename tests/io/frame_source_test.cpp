#include "ocellus/io/frame_source.hpp"

#include <algorithm>

#include "formats/refusal.hpp"
#include "io/pictures.hpp"
#include "io/scratch.hpp"
#include "ocellus/core/random.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/io/hints_file.hpp"

namespace ocellus {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pointwise;
using Paths = std::vector<std::filesystem::path>;

/// All that a source gave.
struct Reading {
  std::vector<std::string> names;
  std::vector<double> times;
  std::vector<RgbImage> images;
  std::string notes;
  std::string end;
};

Reading read_all(const Paths& paths, SourceOptions options = {}) {
  Reading reading;
  options.on_note = [&](const Problem& note) { reading.notes += note.message + '\n'; };
  reading.end = refusal(FrameSource::open(paths, options).and_then([&](FrameSource source) {
    return source.for_each([&](const Frame& frame) {
      reading.names.push_back(frame.name());
      reading.times.push_back(frame.time);
      reading.images.push_back(to_rgb(frame.image.view()));
      return Result<>();
    });
  }));
  return reading;
}

const std::string kPicture = ppm_of(gradient({8, 6}));

TEST(NaturalOrder, CountsAsPeopleDo) {
  const std::vector<std::string> sorted{"2.png",
                                        "10.png",
                                        "a.png",
                                        "a01.png",
                                        "a1.png",
                                        "A2.png",
                                        "a10.png",
                                        "a10b.png",
                                        "a99999999999999999998.png",
                                        "a99999999999999999999.png",
                                        "b.png"};
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    for (std::size_t j = 0; j < sorted.size(); ++j) {
      EXPECT_EQ(natural_less(sorted[i], sorted[j]), i < j) << sorted[i] << ' ' << sorted[j];
    }
  }
}

TEST(NaturalOrder, IsTransitive) {
  Random random(3);
  const auto word = [&] {
    std::string text(random.below(5), ' ');
    for (char& letter : text) letter = "019aA._\xe9"[random.below(8)];
    return text;
  };
  for (int trial = 0; trial < 20000; ++trial) {
    const std::string a = word(), b = word(), c = word();
    ASSERT_TRUE(!natural_less(a, b) || !natural_less(b, c) || natural_less(a, c)) << a << ' ' << c;
  }
}

using Folders = Scratch;

TEST_F(Folders, GivePicturesInOrderAndPassOverOtherFiles) {
  for (const char* name : {"f/10.JPG", "f/9.png", "f/11", "f/._9.png", "f/sub.png/1.png"}) {
    put(name, kPicture);
  }
  for (const char* name : {"f/points.csv", "f/Thumbs.db", "f/photo.heic"}) put(name, "other");
  const Reading reading = read_all({"f", "f/9.png"}, {.rate = 10});
  EXPECT_THAT(reading.names, ElementsAre("f/9.png", "f/10.JPG", "f/11", "f/9.png"));
  EXPECT_THAT(reading.times, Pointwise(DoubleNear(1e-9), {0.0, 0.1, 0.2, 0.3}));
  EXPECT_THAT(reading.notes, says("photo.heic was left out"));
  EXPECT_EQ(reading.end, "accepted");
}

TEST_F(Folders, NeverSkipADamagedPictureSilently) {
  put("f/1.png", kPicture);
  put("f/3.png", kPicture);
  for (const std::string& bytes : {std::string(), std::string(99, '\0'), first_half(kPicture)}) {
    put("f/2.png", bytes);
    const Reading strict = read_all({"f"}, {.read_ahead = 2});
    EXPECT_THAT(strict.names, ElementsAre("f/1.png"));
    EXPECT_THAT(strict.end, says("damaged_image: f/2.png"));

    const Reading lenient = read_all({"f"}, {.keep_going = true, .read_ahead = 2});
    EXPECT_THAT(lenient.names, ElementsAre("f/1.png", "f/3.png"));
    EXPECT_THAT(lenient.notes, says("f/2.png"));
  }
}

TEST_F(Folders, ReadingAheadChangesNothing) {
  std::vector<RgbImage> images;
  for (int i = 0; i < 30; ++i) {
    images.push_back(gradient({i % 4 == 0 ? 400 : 5, 100 + i}));
    put(fmt::format("f/{}.png", i), encode_png(images.back()).value());
  }
  for (const int ahead : {0, 1, 4})
    EXPECT_EQ(read_all({"f"}, {.read_ahead = ahead}).images, images);
}

TEST_F(Folders, WithNothingToReadAreRefused) {
  put("f/notes.txt", "none yet");
  put("g/1.png", "");
  EXPECT_THAT(read_all({"f"}).end, says("no_frames: f holds no JPEG"));
  EXPECT_THAT(read_all({"g"}, {.keep_going = true}).end, says("no_frames"));
  EXPECT_THAT(read_all({"absent"}).end, says("absent", "No such file"));
  EXPECT_THAT(read_all({"/dev/null"}).end, says("--raw"));
}

TEST(RawLayout, IsParsed) {
  const ImageView padded = parse_raw_layout("640X480:YUYV:1344").value();
  EXPECT_EQ(padded.size, (Size{640, 480}));
  EXPECT_EQ(padded.format, PixelFormat::kYuyv);
  EXPECT_EQ(padded.stride, 1344);
  EXPECT_EQ(parse_raw_layout("10x4:bgr").value().stride, 30);

  for (const char* text :
       {"", "640x480", "640:rgb", "axb:rgb", "4x4:rgb:x", "4x4:rgb:12:1", "99999999999x1:rgb"}) {
    EXPECT_THAT(refusal(parse_raw_layout(text)), says("WxH:FORMAT")) << text;
  }
  EXPECT_THAT(refusal(parse_raw_layout("4x4:yuv")), says("'yuv'", "nv12", "gbrg"));
  EXPECT_THAT(refusal(parse_raw_layout("4x4:rgb:11")), says("too short"));
  EXPECT_THAT(refusal(parse_raw_layout("30000x30000:rgb")), says("too large"));
}

using RawFiles = Scratch;

TEST_F(RawFiles, HonourStrideAndTellAShortLastFrame) {
  put("a.raw", "ABC.DEF.abc.def.");
  SourceOptions options{.raw = parse_raw_layout("1x2:bgr:4").value()};
  const Reading whole = read_all({"a.raw"}, options);
  ASSERT_THAT(whole.names, ElementsAre("a.raw#0", "a.raw#1"));
  EXPECT_EQ(raw_bytes(whole.images[1]), "cbafed");

  put("a.raw", "ABC.DEF.abc");
  EXPECT_THAT(read_all({"a.raw"}, options).end, says("a.raw holds 1 frame of 1x2", "3 bytes over"));
  options.keep_going = true;
  const Reading cut = read_all({"a.raw"}, options);
  EXPECT_THAT(cut.names, ElementsAre("a.raw#0"));
  EXPECT_THAT(cut.notes, says("3 bytes over"));
}

class Videos : public Scratch {
 protected:
  /// Fifty frames.
  void film(const std::string& output) {
    ffmpeg("-f lavfi -i testsrc2=size=160x120:rate=25:duration=2 " + output);
  }

  static void expect_damage(const std::string& name, std::size_t recovered) {
    const Reading strict = read_all({name});
    EXPECT_THAT(strict.end, says("damaged_video", name, "--keep-going"));
    const Reading lenient = read_all({name}, {.keep_going = true});
    EXPECT_EQ(lenient.end, "accepted");
    EXPECT_THAT(lenient.notes, says(name, "damaged or truncated"));
    EXPECT_GE(lenient.names.size(), recovered) << name;
  }
};

TEST_F(Videos, WholeOnesEndQuietly) {
  film("a.mp4 -c:v mjpeg a.avi a.y4m a.mjpeg");
  std::filesystem::rename("a.mp4", "-i 'x'; $(y):z%d.mp4");
  for (const char* name : {"-i 'x'; $(y):z%d.mp4", "a.avi", "a.y4m", "a.mjpeg"}) {
    const Reading reading = read_all({name});
    EXPECT_EQ(reading.end, "accepted");
    EXPECT_EQ(reading.names.size(), 50) << name;
    EXPECT_THAT(reading.notes, IsEmpty());
  }
}

TEST_F(Videos, KeepTheirOwnTimesAndEveryPixel) {
  const RgbImage image = gradient({33, 21});
  put("in.ppm", ppm_of(image));
  ffmpeg(
      "-loop 1 -i in.ppm -frames:v 4 -vf 'setpts=N*N*0.2/TB' -vsync passthrough -c:v ffv1 a.mkv");
  const Reading reading = read_all({"a.mkv", "a.mkv"}, {.rate = 5});
  EXPECT_THAT(reading.times, Pointwise(DoubleNear(1e-6), {0.0, 0.2, 0.8, 1.8, 2.0, 2.2, 2.8, 3.8}));
  EXPECT_EQ(reading.images, std::vector(8, image));
}

TEST_F(Videos, FramesThatCrowdTogetherAreNotDamage) {
  film(
      "-vf 'settb=1/1000,setpts=40*N-39*mod(N\\,5)' -vsync passthrough -enc_time_base 1:1000 "
      "a.mkv");
  const Reading reading = read_all({"a.mkv"});
  EXPECT_EQ(reading.end, "accepted");
  ASSERT_EQ(reading.times.size(), 50);
  EXPECT_NEAR(reading.times[6], 0.201, 1e-6);
}

TEST_F(Videos, FollowTheirColourMatrixAndRange) {
  const RgbImage green({32, 32}, {40, 200, 60});
  put("in.ppm", ppm_of(green));
  for (const auto& [matrix, range] :
       {std::pair("bt709", "tv"), {"bt709", "pc"}, {"smpte170m", "tv"}}) {
    ffmpeg(
        fmt::format("-i in.ppm -vf scale=out_color_matrix={0}:out_range={1} -pix_fmt yuv420p "
                    "-colorspace {0} -color_range {1} -c:v ffv1 a.mkv",
                    matrix, range));
    EXPECT_LE(difference(read_all({"a.mkv"}).images.at(0), green), 3) << matrix << ' ' << range;
  }
}

TEST_F(Videos, CutInHalfAreToldFromWholeOnes) {
  film("-movflags faststart a.mp4 -c:v mjpeg a.avi a.mkv");
  for (const char* name : {"a.mp4", "a.avi", "a.mkv"}) {
    put(name, first_half(bytes_of(name)));
    expect_damage(name, 10);
  }
}

TEST_F(Videos, CutBetweenTwoFramesAreToldToo) {
  film("-c:v mjpeg a.avi");
  const std::string avi = bytes_of("a.avi");
  put("a.avi", avi.substr(0, avi.find("00dc", avi.size() / 2)));
  expect_damage("a.avi", 10);
}

TEST_F(Videos, DamagedInTheMiddleGoOnOnlyWhenAsked) {
  film("a.mp4");
  std::string mp4 = bytes_of("a.mp4");
  put("a.mp4", mp4.replace(mp4.size() / 2, mp4.size() / 20, mp4.size() / 20, '\0'));
  expect_damage("a.mp4", 40);
}

TEST_F(Videos, ThatChangeSizeAreRefusedWithBothSizes) {
  film("a.h264 -s 80x60 b.h264");
  put("both.h264", bytes_of("a.h264") + bytes_of("b.h264"));
  EXPECT_THAT(read_all({"both.h264"}).end, says("both.h264", "160x120", "80x60"));
}

TEST_F(Videos, ThatAskToBeTurnedSaySo) {
  film("a.mp4");
  // The track's matrix, in 16.16 fixed point, goes from the identity to a quarter turn.
  std::string mp4 = bytes_of("a.mp4");
  mp4.replace(mp4.find("tkhd") + 44, 20,
              std::string("\0\0\0\0\0\1\0\0\0\0\0\0\xff\xff\0\0\0\0\0\0", 20));
  put("a.mp4", mp4);
  const Reading reading = read_all({"a.mp4"});
  EXPECT_EQ(reading.images.at(0).size(), (Size{120, 160}));
  EXPECT_THAT(reading.notes, says("a.mp4 was turned", "90"));
}

TEST_F(Videos, OtherFilesAreRefusedWithTheCause) {
  film("a.mp4");
  put("no-index.mp4", first_half(bytes_of("a.mp4")));
  put("notes.txt", std::string(5000, 'a'));
  put("playlist", "ffconcat version 1.0\nfile a.mp4\n");
  EXPECT_THAT(read_all({"no-index.mp4"}).end, says("no-index.mp4", "moov atom not found"));
  for (const char* name : {"notes.txt", "playlist"}) {
    EXPECT_THAT(read_all({name}).end, says("bad_source", name));
  }
}

class HintFiles : public Scratch {
 protected:
  static Result<LoadedHints> load(const std::string& rows) {
    for (const char* name : {"day/a.png", "day/b.png", "night/a.png"}) put(name, kPicture);
    put("two.mjpeg",
        encode_jpeg(gradient({8, 6}), 90).value() + encode_jpeg(gradient({8, 6}), 80).value());
    put("hints.csv", "image,x,y,label\n" + rows);
    return load_hints("hints.csv", preset_field("rcj-2026").value(),
                      FrameSource::open(Paths{"day", "night", "two.mjpeg"}, {}).value());
  }
};

TEST_F(HintFiles, FindTheirFrames) {
  const LoadedHints loaded = load(
                                 "B.PNG,1,2,field\nC:\\robot\\night\\a.png,3,4,other\n"
                                 "two.mjpeg#1,7,5,blue\nz.png,1,1,blue\n")
                                 .value();
  std::vector<int> frames(loaded.hints.size());
  std::ranges::transform(loaded.hints, frames.begin(), &Hint::frame);
  EXPECT_THAT(frames, ElementsAre(1, 2, 4));
  EXPECT_THAT(loaded.notes.at(0).message, says("line 5", "z.png"));
}

TEST_F(HintFiles, ThatCannotBePlacedAreRefusedWithTheLine) {
  EXPECT_THAT(refusal(load("a.png,1,1,blue")), says("line 2", "day/a.png or night/a.png"));
  EXPECT_THAT(refusal(load("b.png,8,1,blue")), says("line 2", "(8, 1)", "8x6"));
  EXPECT_THAT(refusal(load("z.png,1,1,blue")), says("line 2", "no frame is named 'z.png'"));
}

}  // namespace
}  // namespace ocellus
