#pragma once

#include <optional>

#include "ocellus/dewarp/dewarper.hpp"
#include "ocellus/robot/profile.hpp"

// Pictures that a camera's frames can be turned into. None is mirrored. Directions are in the
// mounting's frame: a heading turns left from straight ahead, and an elevation rises from level.

namespace ocellus {

/// Columns are headings and rows are elevations, both evenly spaced, so uprights stay upright.
struct Panorama {
  Size size;
  double heading = 0;  ///< Of the middle column.
  double fov = 0;      ///< From edge to edge.
  double top = 0;
  double bottom = 0;

  [[nodiscard]] Vec3 direction(Vec2 pixel) const;
};

/// The floor from above, with forward at the top and left on the left.
struct Birdseye {
  Size size;
  Vec2 centre;  ///< The floor point in the picture's middle.
  double metres_per_pixel = 0;

  [[nodiscard]] Vec2 floor_point(Vec2 pixel) const;
  [[nodiscard]] Vec2 pixel(Vec2 floor_point) const;
};

/// What a perfect pinhole would see, with the horizon level.
struct Perspective {
  Size size;
  double heading = 0;
  double elevation = 0;
  double fov = 0;  ///< From the left edge to the right.

  [[nodiscard]] Vec3 direction(Vec2 pixel) const;
};

/// What the user asks of a view. The rest is chosen to show what the camera sees, at about its own
/// sharpness. Given one side, the other keeps the picture's shape.
struct ViewOptions {
  std::optional<int> width;
  std::optional<int> height;
  std::optional<double> heading;    ///< Panorama and perspective.
  std::optional<double> fov;        ///< Panorama and perspective.
  std::optional<double> elevation;  ///< Perspective.
  std::optional<double> top;        ///< Panorama.
  std::optional<double> bottom;     ///< Panorama.
  std::optional<double> reach;      ///< Bird's-eye: metres from the origin.
};

/// These refuse a camera without optics, and options that make no picture. A camera without a
/// placement is taken to be at its `assumed_mounting`.
[[nodiscard]] Result<Panorama> panorama_for(const CameraSetup& setup,
                                            const ViewOptions& options = {});
[[nodiscard]] Result<Birdseye> birdseye_for(const CameraSetup& setup,
                                            const ViewOptions& options = {});
[[nodiscard]] Result<Perspective> perspective_for(const CameraSetup& setup,
                                                  const ViewOptions& options = {});

[[nodiscard]] PixelMap map_of(const Camera& camera, const Panorama& view,
                              Executor& executor = serial_executor());
[[nodiscard]] PixelMap map_of(const Camera& camera, const Birdseye& view,
                              Executor& executor = serial_executor());
[[nodiscard]] PixelMap map_of(const Camera& camera, const Perspective& view,
                              Executor& executor = serial_executor());

/// `dewarper_for(profile.camera, birdseye_for(profile.camera))`
template <class Picture>
[[nodiscard]] Result<Dewarper> dewarper_for(const CameraSetup& setup, const Result<Picture>& view,
                                            const DewarpOptions& options = {}) {
  if (!view) return fail(view.error());
  return camera_of(setup).map([&](const Camera& camera) {
    return Dewarper(camera.size, map_of(camera, *view, *options.executor), options);
  });
}

}  // namespace ocellus
