#pragma once

#include <string>
#include <string_view>

#include "ocellus/optics/mirror_design.hpp"

namespace ocellus::cli {

/// What to make, where to mount it, and what it will show.
[[nodiscard]] std::string mirror_summary(const MirrorDesign& design, std::string_view field);

}  // namespace ocellus::cli
