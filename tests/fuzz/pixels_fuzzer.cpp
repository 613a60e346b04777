#include "fuzzer.hpp"
#include "ocellus/formats/pixels_csv.hpp"

void ocellus::fuzz(std::string_view input) {
  static const Camera camera{{640, 480}, Unified{{200, 200, {320, 240}}, 1}, {{0, 0, 0.2}}};
  const auto pixels = parse_pixels(input, "pixels");
  if (pixels) require(parse_pixels(floor_csv(*pixels, camera), "floor").value() == *pixels);
}
