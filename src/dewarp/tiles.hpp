#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ocellus/dewarp/dewarper.hpp"

// A map cut into small squares, each of which draws on a small patch of the frame. It holds no byte
// offsets, so one serves every pixel format and stride.

namespace ocellus::dewarp {

inline constexpr int kSteps = 32;  ///< To a pixel.
inline constexpr int kSide = 8;
inline constexpr int kTilePixels = kSide * kSide;
inline constexpr int kWindowSide = 16;

/// Along one axis: the first of two pixels to blend, and the second's weight, up to `kSteps`.
struct Tap {
  int first = 0;
  int weight = 0;
};

/// The second pixel is inside the frame too, unless `length` is 1.
[[nodiscard]] Tap tap_at(float place, int length);

/// Rounds to the steps, moves the outermost half pixel onto the frame, and marks what is beyond.
[[nodiscard]] SourcePoint settled(SourcePoint point, Size frame);
[[nodiscard]] inline bool is_black(SourcePoint settled) { return settled.x < 0; }

/// The taps of a tile's pixels, row by row and x before y. Each is `first << kWeightBits | weight`,
/// counted from the corner of the tile's patch.
struct alignas(64) Taps {
  static constexpr int kWeightBits = 6;
  static constexpr int kReach = 1 << (16 - kWeightBits);
  static constexpr std::uint16_t kBlack = kSteps + 1;  ///< As an x. No weight is so large.

  std::array<std::uint16_t, std::size_t{2} * kTilePixels> xy{};
};

/// The part of the frame that a tile reads.
struct Patch {
  enum class Kind : std::uint8_t {
    kBlack,
    kWindow,     ///< Within a square of `kWindowSide` from the corner, all of it in the frame.
    kScattered,  ///< Within `Taps::kReach`.
    kUntiled,    ///< Farther apart still, so that only the map itself will do.
  };

  std::uint16_t left = 0;
  std::uint16_t top = 0;
  std::uint16_t width = 0;
  std::uint16_t height = 0;
  Kind kind = Kind::kBlack;
};

/// A row of tiles that is put together in the cache, and then copied to the picture.
struct Strip {
  static constexpr int kTiles = 8;
  static constexpr int kWidth = kTiles * kSide;

  int left = 0;
  int top = 0;
  std::array<Patch, kTiles> patches;
  std::size_t first_taps = 0;  ///< Only patches of the two tiled kinds have taps.
};

struct alignas(64) StripBuffer {
  static constexpr std::ptrdiff_t kStride = std::ptrdiff_t{4} * Strip::kWidth;
  std::array<std::uint8_t, kSide * kStride> bytes;
};

struct Tiling {
  /// The map's points are `settled`.
  Tiling(const PixelMap& map, Size frame);

  std::vector<Strip> strips;  ///< In the order to work in.
  std::vector<Taps> taps;
};

}  // namespace ocellus::dewarp
