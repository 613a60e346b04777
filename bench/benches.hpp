#pragma once

#include <array>
#include <vector>

#include "scenes.hpp"

namespace ocellus::bench {

inline constexpr std::array<Size, 4> kSizes = {
    {{208, 160}, {640, 480}, {1920, 1080}, {2448, 2048}}};
inline constexpr std::array kFormats = {PixelFormat::kYuyv, PixelFormat::kBgr};

/// Prints the time from frame to blobs beside OpenCV's, for the pictures and for pure noise.
void bench_blobs(const std::vector<Picture>& pictures);

/// Prints the time of all of `Vision::process` beside that of its blobs, and of calibration, on
/// rendered frames.
[[nodiscard]] Result<> bench_vision();

/// Prints the time from frame to pose, tracked and from nothing, on rendered frames.
[[nodiscard]] Result<> bench_pose();

/// Prints the time from an overhead frame to its SSL packet, beside that of OpenCV's blobs alone.
[[nodiscard]] Result<> bench_overhead();

/// Prints what watching the light adds to a frame, by each method.
[[nodiscard]] Result<> bench_light();

/// Prints the time that the simulator takes for a frame of a moving robot.
[[nodiscard]] Result<> bench_simulator();

/// Prints the time to dewarp a frame beside `cv::remap`'s, and fails if their pictures differ.
[[nodiscard]] Result<> bench_dewarp();

/// Prints the time of a frame's (r, g) histogram beside that of OpenCV's fastest recipe.
[[nodiscard]] Result<> bench_signature(const std::vector<Picture>& pictures);

}  // namespace ocellus::bench
