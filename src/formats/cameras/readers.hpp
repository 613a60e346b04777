#pragma once

#include <initializer_list>

#include "json_entry.hpp"
#include "ocellus/formats/camera_file.hpp"

// One reader for each tool. It gives nothing for another tool's file, and throws `JsonMistake` for
// one of its own that it cannot use.

namespace ocellus::cameras {

struct Reading {
  std::string_view tool;
  int cameras = 1;
  std::optional<Size> size;
  Optics optics;
};

[[nodiscard]] std::optional<Reading> read_basalt(const JsonEntry& root,
                                                 const CameraFileOptions& options);
[[nodiscard]] std::optional<Reading> read_boofcv(const JsonEntry& root,
                                                 const CameraFileOptions& options);
[[nodiscard]] std::optional<Reading> read_camodocal(const JsonEntry& root,
                                                    const CameraFileOptions& options);
[[nodiscard]] std::optional<Reading> read_kalibr(const JsonEntry& root,
                                                 const CameraFileOptions& options);
[[nodiscard]] std::optional<Reading> read_opencv(const JsonEntry& root,
                                                 const CameraFileOptions& options);
[[nodiscard]] std::optional<Reading> read_ocamcalib(std::string_view text);

/// `options.camera`, if it is one of `count`.
[[nodiscard]] int chosen_camera(const CameraFileOptions& options, int count);

/// The model that an entry names, in lower case. Any but the `known` is refused by its name.
[[nodiscard]] std::string model_in(const JsonEntry& entry,
                                   std::initializer_list<std::string_view> known);

[[nodiscard]] Size size_in(const JsonEntry& width, const JsonEntry& height);

/// The first `N` of a list of coefficients, with zeros for those that it lacks. Any more must be
/// zeros, as the model has no place for the `terms` that they stand for.
template <std::size_t N>
[[nodiscard]] std::array<double, N> padded(const JsonEntry& entry, const std::vector<double>& list,
                                           std::string_view terms) {
  std::array<double, N> values{};
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (i < N) {
      values[i] = list[i];
    } else if (list[i] != 0) {
      entry.refuse(
          fmt::format("has {}, which Ocellus does not model; calibrate without them", terms));
    }
  }
  return values;
}

/// The numbers under some keys, in their order.
template <class... Keys>
[[nodiscard]] std::array<double, sizeof...(Keys)> numbers_at(const JsonEntry& entry, Keys... keys) {
  return {entry[keys].number()...};
}

[[nodiscard]] inline Intrinsics intrinsics_at(const JsonEntry& entry, const char* fx = "fx",
                                              const char* fy = "fy", const char* cx = "cx",
                                              const char* cy = "cy") {
  return {entry[fx].number(), entry[fy].number(), {entry[cx].number(), entry[cy].number()}};
}

/// Scaramuzza's model, in which the sensor's plane goes to pixels by any matrix, given as its
/// columns. `terms` may have either sign.
[[nodiscard]] Polynomial polynomial_of(std::vector<double> terms, Vec2 centre, Vec2 x_axis,
                                       Vec2 y_axis);

}  // namespace ocellus::cameras
