#pragma once

#include <vector>

#include "ocellus/optics/optics.hpp"

namespace ocellus {

/// One camera of each model, for frames of 640 by 480.
inline std::vector<Optics> made_optics() {
  const Vec2 centre{322.25, 236.1};
  return {Pinhole{{410.1, 409.3, centre, 0.2}, {-0.28, 0.07, 2e-4, -1e-4, 0.01, 0.02, 1e-3, 1e-4}},
          Fisheye{{140.2, 140.7, centre}, {0.0035, 7e-4, -0.002, 2e-4}},
          Unified{{130.3, 131.1, centre, -0.1}, 0.9, {-0.02, 0.004, 1e-3, -5e-4}},
          ExtendedUnified{{150.4, 150.2, centre}, 0.63, 1.04},
          DoubleSphere{{125.5, 125.1, centre}, -0.17, 0.59},
          Polynomial{{1.001, 1, centre, 3e-4}, {150.6, 0, -2e-3, 1.1e-6, -9e-9}},
          ProfiledMirror{700, centre, 0.07, {0, 0.0125, 0.025}, {0, 0.003125, 0.0125}, {0, 0.5, 1}},
          FreeForm{centre,
                   230,
                   {-0.8, 0, 0.8, 1.7, 2.7},
                   {{0, 0, 0.01, 0.02}, {0, 0, -0.01, 0.01}},
                   {{0, 0.001, 0.002, 0}}}};
}

}  // namespace ocellus
