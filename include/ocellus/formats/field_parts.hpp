#pragma once

#include "ocellus/formats/names.hpp"
#include "ocellus/vision/overhead_setup.hpp"

namespace ocellus {

/// The sign follows its axis, as a word that starts with `-` would pass for an option.
inline constexpr Names<FieldPart, 9> kFieldPartNames{{{"all", {0, 0}},
                                                      {"x+", {1, 0}},
                                                      {"x-", {-1, 0}},
                                                      {"y+", {0, 1}},
                                                      {"y-", {0, -1}},
                                                      {"x+y+", {1, 1}},
                                                      {"x+y-", {1, -1}},
                                                      {"x-y+", {-1, 1}},
                                                      {"x-y-", {-1, -1}}}};

}  // namespace ocellus
