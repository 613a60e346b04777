#pragma once

#include <linux/videodev2.h>
#include <turbojpeg.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

// The fake webcam's pixels. They share no code with the product, so that they can check it.
namespace ocellus::test {

struct FakePicture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;

  static FakePicture read_ppm(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    FakePicture picture;
    std::string word;
    file >> word >> picture.width >> picture.height >> word;
    file.ignore();
    picture.rgb.resize(std::size_t{3} * picture.width * picture.height);
    file.read(reinterpret_cast<char*>(picture.rgb.data()), std::ssize(picture.rgb));
    return picture;
  }

  /// With so much more light in each channel, behind a gamma of 2.2.
  [[nodiscard]] FakePicture exposed(const std::array<double, 3>& light) const {
    FakePicture picture = *this;
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const double factor = std::pow(light[channel], 1 / 2.2);
      for (std::size_t i = channel; i < rgb.size(); i += 3) {
        picture.rgb[i] = static_cast<std::uint8_t>(std::min(255.0, rgb[i] * factor + 0.5));
      }
    }
    return picture;
  }

  /// YUYV or NV12, by BT.601.
  [[nodiscard]] std::string yuv(std::uint32_t format, int stride, bool full) const {
    const bool packed = format == V4L2_PIX_FMT_YUYV;
    std::string bytes(static_cast<std::size_t>(stride) * (packed ? height : height * 3 / 2),
                      '\xa5');
    const auto byte = [](double level) {
      return static_cast<char>(std::min(std::lround(level), 255L));
    };
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const std::uint8_t* const pixel = &rgb[std::size_t{3} * (y * width + x)];
        const double luma = 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2];
        const double chroma = x % 2 == 0 ? (pixel[2] - luma) / 1.772 : (pixel[0] - luma) / 1.402;
        bytes[y * stride + (packed ? 2 * x : x)] = byte(full ? luma : 16 + luma * 219 / 255);
        bytes[packed ? y * stride + 2 * x + 1 : (height + y / 2) * stride + x] =
            byte(128 + (full ? chroma : chroma * 224 / 255));
      }
    }
    return bytes;
  }

  /// With no Huffman tables, as webcams send it.
  [[nodiscard]] std::string mjpeg() const {
    unsigned char* start = nullptr;
    unsigned long count = 0;
    void* const encoder = tjInitCompress();
    tjCompress2(encoder, rgb.data(), width, 0, height, TJPF_RGB, &start, &count, TJSAMP_422, 95, 0);
    std::string bytes(start, start + count);
    tjFree(start);
    tjDestroy(encoder);
    for (std::size_t at = 2; bytes[at + 1] != '\xda';) {
      const std::size_t length = 2 + 256 * static_cast<std::uint8_t>(bytes[at + 2]) +
                                 static_cast<std::uint8_t>(bytes[at + 3]);
      if (bytes[at + 1] == '\xc4') {
        bytes.erase(at, length);
      } else {
        at += length;
      }
    }
    return bytes;
  }
};

}  // namespace ocellus::test
