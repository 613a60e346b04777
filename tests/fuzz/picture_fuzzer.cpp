#include "fuzzer.hpp"
#include "ocellus/io/picture.hpp"

void ocellus::fuzz(std::string_view input) {
  // Large pictures would only make it slow.
  const Size size = declared_size(input).value_or(Size{});
  if (std::int64_t{size.width} * size.height > 100'000) return;
  const auto whole = decode_picture(input, "picture");
  const auto part = decode_picture(input, "picture", {.partial = true});
  if (whole) require(whole->image.size() == part.value().image.size());
}
