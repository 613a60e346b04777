#include <spng.h>
#include <turbojpeg.h>

#include "formats/refusal.hpp"
#include "io/pictures.hpp"
#include "io/scratch.hpp"
#include "ocellus/core/random.hpp"

namespace ocellus {
namespace {

using ::testing::IsEmpty;
using ::testing::SizeIs;
using Pictures = Scratch;
using namespace std::string_literals;

const RgbImage kOriginal = gradient({38, 22});

RgbImage pixels_of(const Result<Picture>& picture) {
  EXPECT_EQ(refusal(picture), "accepted");
  return picture ? to_rgb(picture->image.view()) : RgbImage();
}

std::string notes_of(const Result<Picture>& picture) {
  std::string text;
  for (const Problem& note : picture.value().notes) text += note.code + ": " + note.message + '\n';
  return text;
}

RgbImage noise(Size size) {
  RgbImage image(size);
  Random random(1);
  for (Rgb& pixel : image.values()) pixel = {static_cast<std::uint8_t>(random.bits()), 40, 200};
  return image;
}

struct PngStyle {
  int bits = 8;               ///< In use; above 8 they are stored in 16.
  int transparent_rows = -1;  ///< No alpha channel below 0.
  bool interlaced = false;
  std::string exif;
};

std::string png_of(const RgbImage& image, PngStyle style) {
  const bool alpha = style.transparent_rows >= 0;
  std::string samples;
  const auto add = [&](int level) {
    const int value = level << (style.bits - 8);
    if (style.bits > 8) samples += static_cast<char>(value >> 8);
    samples += static_cast<char>(value);
  };
  for (int y = 0; y < image.height(); ++y) {
    for (const Rgb pixel : std::span(image.row(y), image.width())) {
      for (const int level : {pixel.r, pixel.g, pixel.b}) add(level);
      if (alpha) add(y < style.transparent_rows ? 0 : 255);
    }
  }
  spng_ctx* context = spng_ctx_new(SPNG_CTX_ENCODER);
  spng_set_option(context, SPNG_ENCODE_TO_BUFFER, 1);
  spng_ihdr header{.width = static_cast<std::uint32_t>(image.width()),
                   .height = static_cast<std::uint32_t>(image.height()),
                   .bit_depth = static_cast<std::uint8_t>(style.bits > 8 ? 16 : 8),
                   .color_type = static_cast<std::uint8_t>(alpha ? 6 : 2),
                   .interlace_method = style.interlaced};
  spng_set_ihdr(context, &header);
  spng_exif exif{style.exif.size(), style.exif.data()};
  if (!style.exif.empty()) spng_set_exif(context, &exif);
  int error = spng_encode_image(context, samples.data(), samples.size(), SPNG_FMT_RAW,
                                SPNG_ENCODE_FINALIZE);
  EXPECT_EQ(error, 0);
  std::size_t size = 0;
  void* bytes = spng_get_png_buffer(context, &size, &error);
  std::string png(static_cast<const char*>(bytes), size);
  std::free(bytes);
  spng_ctx_free(context);
  return png;
}

std::string jpeg_of(const std::string& samples, Size size, int format, int subsampling, int flags) {
  tjhandle encoder = tjInitCompress();
  unsigned char* bytes = nullptr;
  unsigned long count = 0;
  EXPECT_EQ(tjCompress2(encoder, reinterpret_cast<const unsigned char*>(samples.data()), size.width,
                        0, size.height, format, &bytes, &count, subsampling, 98, flags),
            0);
  std::string jpeg(bytes, bytes + count);
  tjFree(bytes);
  tjDestroy(encoder);
  return jpeg;
}

TEST_F(Pictures, AnotherProgramsFilesAreToldByContent) {
  put("in.ppm", ppm_of(kOriginal));
  ffmpeg(
      "-i in.ppm a.png -pix_fmt rgba b.png -pix_fmt rgb48be c.png -pix_fmt bgr24 d.bmp "
      "-pix_fmt bgra e.bmp -pix_fmt rgb48be f.ppm -pix_fmt rgb565le -sws_dither none g.bmp "
      "-q:v 1 -pix_fmt yuvj422p h.jpg");
  for (const auto& [name, tolerance] : {std::pair("in.ppm", 0),
                                        {"a.png", 0},
                                        {"b.png", 0},
                                        {"c.png", 2},
                                        {"d.bmp", 0},
                                        {"e.bmp", 0},
                                        {"f.ppm", 2},
                                        {"g.bmp", 15},
                                        {"h.jpg", 9}}) {
    std::filesystem::rename(name, "misnamed.jpg");
    const auto picture = load_picture("misnamed.jpg");
    EXPECT_LE(difference(pixels_of(picture), kOriginal), tolerance) << name;
    EXPECT_THAT(notes_of(picture), IsEmpty()) << name;
  }
}

TEST_F(Pictures, AnotherProgramReadsWhatIsWritten) {
  Plane<std::uint8_t> indices({3, 1});
  indices(1, 0) = 1;
  put("indexed.png", encode_png(indices, std::array<Rgb, 2>{{{1, 2, 3}, {4, 5, 6}}}).value());
  put("rgb.png", encode_png(kOriginal).value());
  ffmpeg("-i indexed.png -i rgb.png -map 0 -pix_fmt rgb24 indexed.rgb -map 1 rgb.rgb");
  EXPECT_EQ(bytes_of("indexed.rgb"), "\1\2\3\4\5\6\1\2\3");
  EXPECT_EQ(bytes_of("rgb.rgb"), raw_bytes(kOriginal));
  EXPECT_EQ(bytes_of("indexed.png").substr(24, 2), "\10\3") << "8 bits, with a palette";
}

TEST(Png, EveryLayoutGivesTheSamePixels) {
  for (const Size size : {Size{1, 1}, {2, 9}, {5, 3}, {37, 22}}) {
    const RgbImage image = noise(size);
    for (int i = 0; i < 8; ++i) {
      const PngStyle style{(i & 1) != 0 ? 16 : 8, (i & 2) != 0 ? 0 : -1, (i & 4) != 0};
      EXPECT_EQ(pixels_of(decode_picture(png_of(image, style), "a.png")), image) << i;
    }
  }
}

TEST(Png, FewerBitsThanItsDepthAreReportedAndCanBeGiven) {
  const std::string png = png_of(kOriginal, {.bits = 10});
  EXPECT_THAT(refusal(decode_picture(png, "raw.png")), says("raw.png", "16 bits", "--bits 10"));
  EXPECT_EQ(pixels_of(decode_picture(png, "raw.png", {.bits = 10})), kOriginal);
  EXPECT_THAT(refusal(decode_picture(png, "raw.png", {.bits = 9})), says("need 10 bits"));
  EXPECT_THAT(notes_of(decode_picture(png_of(kOriginal, {.bits = 14}), "a.png")),
              says("--bits 14"));
}

TEST(Png, TransparencyIsReported) {
  const auto part = decode_picture(png_of(kOriginal, {.transparent_rows = 2}), "a.png");
  EXPECT_EQ(pixels_of(part), kOriginal);
  EXPECT_THAT(notes_of(part), says("alpha_ignored", "a.png", "76 transparent"));
  EXPECT_THAT(refusal(decode_picture(png_of(kOriginal, {.transparent_rows = 22}), "a.png")),
              says("a.png is wholly transparent"));
}

TEST(Png, NoChangedByteGoesUnnoticed) {
  const std::string png = png_of(noise({9, 7}), {});
  // Only the checksum of the empty last chunk guards nothing.
  for (std::size_t at = 0; at < png.size() - 4; ++at) {
    std::string spoiled = png;
    spoiled[at] ^= 4;
    EXPECT_FALSE(decode_picture(spoiled, "a.png")) << at;
  }
}

TEST(Jpeg, BytesMissingFromTheMiddleAreDamage) {
  std::string jpeg = encode_jpeg(noise({160, 120}), 90).value();
  jpeg.erase(jpeg.size() / 2, 1400);
  EXPECT_THAT(refusal(decode_picture(jpeg, "a.jpg")), says("a.jpg is a damaged JPEG"));
}

TEST(Jpeg, InksBecomeRgb) {
  std::string inks;
  for (int i = 0; i < 64; ++i) inks += "\xff\x80\x00\xcc"s;
  const auto picture = decode_picture(jpeg_of(inks, {8, 8}, TJPF_CMYK, TJSAMP_444, 0), "a.jpg");
  EXPECT_LE(difference(pixels_of(picture), RgbImage({8, 8}, {204, 102, 0})), 2);
}

TEST(Ppm, FollowsItsMaximumValueAndComments) {
  for (const std::string& ppm : {"P3 # by hand\r\n2 1\r\n15\r\n15 0 5\r\n0 3 15\r\n"s,
                                 "P6 2 1 1020\n\3\xfc\0\0\1\x54\0\0\0\xcc\3\xfc"s,
                                 "P6\r\n2 1\r\n255\r\n\xff\0\x55\0\x33\xff"s}) {
    EXPECT_EQ(raw_bytes(pixels_of(decode_picture(ppm, "a.ppm"))), "\xff\0\x55\0\x33\xff"s) << ppm;
  }
  EXPECT_THAT(refusal(decode_picture("P3 1 1 15 1 2 16 ", "a.ppm")), says("out of range"));
}

TEST_F(Pictures, CutShortAreRefusedUnlessAPartIsAskedFor) {
  const RgbImage image = noise({200, 200});
  put("a.ppm", ppm_of(image));
  put("a.jpg", encode_jpeg(image, 90).value());
  put("progressive.jpg",
      jpeg_of(raw_bytes(image), image.size(), TJPF_RGB, TJSAMP_420, TJFLAG_PROGRESSIVE));
  ffmpeg("-i a.ppm a.bmp a.png");
  for (const char* name : {"a.ppm", "a.jpg", "progressive.jpg", "a.bmp", "a.png"}) {
    const std::string whole = bytes_of(name);
    for (std::size_t size = 0; size < whole.size() - 4; size += size < 200 ? 1 : 997) {
      EXPECT_THAT(refusal(decode_picture(whole.substr(0, size), name)), says(name)) << size;
    }
    EXPECT_THAT(refusal(decode_picture(first_half(whole), name)), says("damaged", "--partial"));
    const auto part = decode_picture(first_half(whole), name, {.partial = true});
    EXPECT_EQ(pixels_of(part).size(), image.size());
    EXPECT_THAT(notes_of(part), says("damaged_image", name));
  }
  const auto part = decode_picture(first_half(bytes_of("a.ppm")), "a.ppm", {.partial = true});
  EXPECT_EQ(pixels_of(part)(5, 5), image(5, 5));
  EXPECT_EQ(pixels_of(part)(5, 190), Rgb{});
}

TEST_F(Pictures, TooLargeAreRefusedFromTheirHeaders) {
  std::string bmp = "BM" + std::string(52, '\0');
  bmp.replace(10, 20, "\x36\0\0\0\x28\0\0\0\x30\x75\0\0\xd0\x8a\xff\xff\1\0\x18\0"s);
  const std::string png =
      "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x75\x30\0\0\x75\x30\10\2\0\0\0\xe9\x45\x6f\xed"s;
  for (const std::string& bytes :
       {jpeg_declaring({30000, 30000}), "P6 30000 30000 255 x"s, bmp, png}) {
    put("big", bytes);
    EXPECT_THAT(refusal(load_picture("big")), says("image_too_large: big", "30000x30000"));
  }
  EXPECT_THAT(refusal(decode_picture(jpeg_declaring({65000, 65000}), "a")), says("65000x65000"));
}

TEST_F(Pictures, OtherFilesAreRefusedWithTheCause) {
  put("empty.jpg", "");
  put("cars.bmp", "BMW,Audi,Volvo,Citroen,Fiat\n");
  EXPECT_THAT(refusal(load_picture("empty.jpg")), says("empty.jpg is empty"));
  EXPECT_THAT(refusal(load_picture("cars.bmp")), says("cars.bmp is not a JPEG"));
  EXPECT_THAT(refusal(load_picture("absent.png")), says("absent.png", "No such file"));
}

TEST_F(Pictures, GreyOnesKeepOneChannel) {
  put("in.ppm", ppm_of(kOriginal));
  ffmpeg(
      "-i in.ppm -pix_fmt gray a.png -pix_fmt gray b.pgm -pix_fmt gray c.bmp -pix_fmt ya8 d.png");
  put("e.jpg", jpeg_of(raw_bytes(kOriginal), kOriginal.size(), TJPF_RGB, TJSAMP_GRAY, 0));
  const RgbImage grey = pixels_of(load_picture("b.pgm"));
  put("f.ppm", ppm_of(grey));
  for (const char* name : {"a.png", "b.pgm", "c.bmp", "d.png", "e.jpg", "f.ppm"}) {
    const auto picture = load_picture(name);
    EXPECT_LE(difference(pixels_of(picture), grey), 3) << name;
    EXPECT_EQ(picture.value().image.view().format, PixelFormat::kGray) << name;
  }
  const auto lens_cap = decode_picture(ppm_of(RgbImage({8, 8})), "dark.ppm");
  EXPECT_EQ(lens_cap.value().image.view().format, PixelFormat::kRgb);
}

TEST_F(Pictures, ExifOrientationIsAppliedAndReported) {
  const std::string jpeg = encode_jpeg(kOriginal, 100).value();
  put("in.ppm", ppm_of(kOriginal));
  int orientation = 2;
  for (const char* filter : {"hflip", "hflip,vflip", "vflip", "transpose=cclock_flip",
                             "transpose=clock", "transpose=clock_flip", "transpose=cclock"}) {
    ffmpeg(fmt::format("-i in.ppm -vf {} upright.ppm", filter));
    const std::string turned = with_orientation(jpeg, orientation);
    for (const std::string& bytes : {turned, with_app1(turned, "XMP may come first"),
                                     png_of(kOriginal, {.exif = exif_with(orientation)})}) {
      const auto picture = decode_picture(bytes, "a");
      EXPECT_LE(difference(pixels_of(picture), pixels_of(load_picture("upright.ppm"))), 3)
          << filter;
      EXPECT_THAT(notes_of(picture), says("rotated", "EXIF"));
    }
    ++orientation;
  }
  EXPECT_THAT(decode_picture(with_orientation(jpeg, 1), "a").value().notes, SizeIs(0));
}

}  // namespace
}  // namespace ocellus
