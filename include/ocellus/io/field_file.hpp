#pragma once

#include <string>

#include "ocellus/core/result.hpp"
#include "ocellus/field/field.hpp"

namespace ocellus {

/// A preset by its name, or else the field that a YAML file describes.
[[nodiscard]] Result<Field> load_field(const std::string& preset_or_path);

}  // namespace ocellus
