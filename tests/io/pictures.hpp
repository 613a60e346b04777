#pragma once

#include <string>

#include "ocellus/io/picture.hpp"

// Pictures for tests, and the means to spoil them.

namespace ocellus {

/// Smooth enough for JPEG, and different under every rotation and mirroring.
inline RgbImage gradient(Size size) {
  RgbImage image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      image(x, y) = {static_cast<std::uint8_t>(255 * x / size.width),
                     static_cast<std::uint8_t>(255 * y / size.height), 90};
    }
  }
  return image;
}

inline std::string raw_bytes(const RgbImage& image) {
  return {reinterpret_cast<const char*>(image.values().data()), 3 * image.values().size()};
}

inline std::string ppm_of(const RgbImage& image) {
  return fmt::format("P6\n{} {}\n255\n{}", image.width(), image.height(), raw_bytes(image));
}

inline std::string first_half(const std::string& bytes) {
  return bytes.substr(0, bytes.size() / 2);
}

/// A baseline JPEG whose header claims another size.
inline std::string jpeg_declaring(Size size) {
  std::string jpeg = encode_jpeg(gradient({64, 48}), 90).value();
  return jpeg.replace(jpeg.find("\xff\xc0") + 5, 4,
                      {static_cast<char>(size.height >> 8), static_cast<char>(size.height),
                       static_cast<char>(size.width >> 8), static_cast<char>(size.width)});
}

/// The TIFF structure of an EXIF block that holds just an orientation.
inline std::string exif_with(int orientation) {
  std::string tiff("MM\0*\0\0\0\10\0\1\x01\x12\0\3\0\0\0\1\0?\0\0\0\0\0\0", 26);
  tiff[tiff.find('?')] = static_cast<char>(orientation);
  return tiff;
}

inline std::string with_app1(std::string jpeg, const std::string& content) {
  return jpeg.insert(
      2, std::string{'\xff', '\xe1', 0, static_cast<char>(content.size() + 2)} + content);
}

inline std::string with_orientation(const std::string& jpeg, int orientation) {
  return with_app1(jpeg, std::string("Exif\0\0", 6) + exif_with(orientation));
}

/// The largest difference in any channel of any pixel.
inline int difference(const RgbImage& a, const RgbImage& b) {
  if (a.size() != b.size()) return 256;
  int largest = 0;
  for (std::size_t i = 0; i < a.values().size(); ++i) {
    const Rgb p = a.values()[i];
    const Rgb q = b.values()[i];
    largest = std::max({largest, std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b)});
  }
  return largest;
}

}  // namespace ocellus
