#pragma once

#include <string>

#include "ocellus/optics/mirror_design.hpp"

// The files of a designed mirror, as bytes. docs/mirrors.md describes them.

namespace ocellus {

/// A closed solid in millimetres, as binary STL. It stands on z = 0 with its tip up.
[[nodiscard]] std::string mirror_stl(const MirrorDesign& design);

/// Half of that solid's section in millimetres, as one closed polyline. As on a lathe, the tip is
/// at the origin, the stock lies along negative x, and y is the radius.
[[nodiscard]] std::string mirror_dxf(const MirrorDesign& design);

/// The reflecting surface from tip to rim, and what each point shows.
[[nodiscard]] std::string mirror_csv(const MirrorDesign& design);

/// A plot of the floor's resolution by range.
[[nodiscard]] std::string mirror_svg(const MirrorDesign& design);

/// What `--json` prints: one line, without its end.
[[nodiscard]] std::string mirror_json(const MirrorDesign& design);

}  // namespace ocellus
