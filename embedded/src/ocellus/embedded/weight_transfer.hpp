#pragma once

#include <string.h>

#include "ocellus/embedded/messages.hpp"

// A network's weights are too many for one packet. Each part names the whole set by its checksum,
// so parts may be lost, repeated or mixed with another set's, and still no blend is ever used.

namespace ocellus {
namespace embedded {

constexpr size_t kWeightsAPart = 24;
using WeightsPacket = Packet<9 + 4 * kWeightsAPart>;

constexpr size_t parts_for(size_t count) { return (count + kWeightsAPart - 1) / kWeightsAPart; }

inline uint32_t bits_of(float value) {
  uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

/// The checksum of the weights' bytes as they are sent. It is never 0, which stands for no weights.
inline uint32_t name_of_weights(const float* weights, size_t count) {
  uint32_t crc = 0;
  for (size_t i = 0; i < 4 * count; ++i) {
    const auto byte = static_cast<uint8_t>(bits_of(weights[i / 4]) >> (8 * (i % 4)));
    crc = checksum(&byte, 1, crc);
  }
  return crc == 0 ? 1 : crc;
}

/// `part` is below `parts_for(count)`.
inline WeightsPacket weights_packet(uint32_t name, const float* weights, size_t count,
                                    size_t part) {
  WeightsPacket packet = wire::start<9 + 4 * kWeightsAPart>(Kind::kWeights);
  packet.u32(name);
  packet.u16(static_cast<uint16_t>(count));
  packet.u8(static_cast<uint8_t>(part));
  for (size_t i = part * kWeightsAPart; i < count && i < (part + 1) * kWeightsAPart; ++i) {
    packet.u32(bits_of(weights[i]));
  }
  packet.seal();
  return packet;
}

/// Gathers the parts of a set of `Count` weights, beside the set that is in use.
template <size_t Count>
class WeightReceiver {
  static_assert(parts_for(Count) < 32, "the parts that have come are the bits of one word");

 public:
  /// Takes the content of a packet of the kind `kWeights`. True if it completes a set, which is
  /// then all finite, and true to its name.
  bool take(Cursor content) {
    const uint32_t name = content.u32();
    const size_t count = content.u16();
    const size_t part = content.u8();
    if (count != Count || part >= parts_for(Count)) return false;
    const size_t first = part * kWeightsAPart;
    const size_t length = Count - first < kWeightsAPart ? Count - first : kWeightsAPart;
    if (content.left() != 4 * length) return false;

    if (name != name_) arrived_ = 0;
    name_ = name;
    for (size_t i = first; i < first + length; ++i) {
      const uint32_t bits = content.u32();
      memcpy(&weights_[i], &bits, sizeof bits);
    }
    arrived_ |= uint32_t{1} << part;
    if (arrived_ != (uint32_t{1} << parts_for(Count)) - 1) return false;
    arrived_ = 0;
    return is_sound();
  }

  /// The set that `take` has just completed.
  const float* weights() const { return weights_.data(); }

 private:
  bool is_sound() const {
    for (const float weight : weights_) {
      if (!(fabs(weight) < 1e30F)) return false;
    }
    return name_of_weights(weights(), Count) == name_;
  }

  Array<float, Count> weights_{};
  uint32_t name_ = 0;
  uint32_t arrived_ = 0;
};

}  // namespace embedded
}  // namespace ocellus
