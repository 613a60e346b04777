#pragma once

#include "ocellus/optics/mirror_design.hpp"
#include "ocellus/robot/profile.hpp"

namespace ocellus {

/// What a field implies for a mirror. Refuses one that does not give its floor's size.
[[nodiscard]] Result<League> league_of(const Field& field);

/// Puts a designed mirror into a profile as `with_optics` does, hanging level at its height.
[[nodiscard]] Result<Profile> with_mirror(const std::optional<Profile>& previous,
                                          const MirrorDesign& design);

}  // namespace ocellus
