#pragma once

#include <optional>
#include <vector>

#include "navigator.hpp"
#include "ocellus/color/blobs.hpp"

namespace ocellus::tour {

/// The pixels of one surface in one frame.
struct Swatch {
  Label color = kUnknown;  ///< `kUnknown` for what lies beyond the field.
  int side = -1;           ///< For a face, its `side_of`.
  int cells = 0;           ///< How many it has, of which `pixels` is a sample.
  Rgb typical;
  std::vector<Rgb> pixels;
  bool stands_out = false;  ///< It is of the right shape and size, going by its colour alone.
};

/// Finds in a frame the things that the field's description says are there, with no colour table:
/// as patches of one colour that have the right place, size and shape.
class Sampler {
 public:
  /// The arguments must outlive the sampler.
  Sampler(const Field& field, const Camera& camera, const Mask& hidden);

  [[nodiscard]] std::vector<Swatch> sample(const ImageView& frame, const Fix& fix);

 private:
  struct Cell {
    int x;
    int y;
  };
  struct Stencil;
  using Cells = std::vector<Cell>;

  void foresee();
  [[nodiscard]] Rgb color_at(Cell cell) const;
  [[nodiscard]] bool shows(Cell cell) const;
  [[nodiscard]] bool is_within(Cell cell, int margin) const;
  [[nodiscard]] bool is_surely_floor(Cell cell) const;
  [[nodiscard]] std::vector<Rgb> colors_of(const Cells& cells, std::size_t most,
                                           Cell shift = {}) const;
  [[nodiscard]] std::optional<Swatch> swatch_of(int surface, const Cells& cells,
                                                Cell shift = {}) const;
  [[nodiscard]] Stencil stencil_of(int face, const Cells& cells) const;
  [[nodiscard]] std::optional<Swatch> search(int face, const Cells& cells) const;
  [[nodiscard]] LabelImage unlike_floor(const Cells& floor, Rgb typical) const;
  [[nodiscard]] std::optional<Swatch> lines_among(const LabelImage& odd, Rgb floor) const;
  [[nodiscard]] std::optional<Swatch> ball_among(const LabelImage& odd, const Movable& ball,
                                                 double radius) const;

  const Field& field_;
  Scenery scenery_;
  std::optional<LineMap> lines_;
  int step_;
  Plane<std::optional<Ray>> rays_;  // None where the camera's view is blocked.

  ImageView frame_;
  Fix fix_;
  Plane<int> surfaces_;
};

}  // namespace ocellus::tour
