#include "segment/visibility.hpp"

#include <algorithm>

namespace ocellus::segment {

void Visibility::reset(int width) {
  pitch_ = 0;
  words_.assign(blocks_in(width), ~Bits{0});
  words_.back() = (Bits{1} << width % kBlock) - 1;
}

void Visibility::reset(const Mask& hidden) {
  pitch_ = blocks_in(hidden.width());
  words_.resize(pitch_ * hidden.height());
  for (int y = 0; y < hidden.height(); ++y) {
    for (std::size_t block = 0; block < pitch_; ++block) {
      const std::uint8_t* mask = hidden.row(y) + block * kBlock;
      const std::size_t count = std::min(kBlock, hidden.width() - block * kBlock);
      Bits word = 0;
      for (std::size_t i = 0; i < count; ++i) word |= Bits{mask[i] == 0} << i;
      words_[y * pitch_ + block] = word;
    }
  }
}

}  // namespace ocellus::segment
