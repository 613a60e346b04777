#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "ocellus/core/result.hpp"
#include "ocellus/field/field.hpp"

namespace ocellus {

/// A longer description is refused.
inline constexpr std::size_t kMaxDescriptionBytes = std::size_t{128} << 10U;

/// Reads a field's YAML description. A mistake is reported with `file_name`, its line and its key.
[[nodiscard]] Result<Field> parse_field(std::string_view yaml, std::string_view file_name);

/// YAML that `parse_field` reads back as the same field.
[[nodiscard]] std::string to_yaml(const Field& field);

/// `rcj-2026`, `msl` and so on.
[[nodiscard]] std::span<const std::string_view> preset_names();

/// A preset's description as it is written, comments included.
[[nodiscard]] Result<std::string_view> preset_yaml(std::string_view name);

/// A league's field. The problem with an unknown name lists the known ones.
[[nodiscard]] Result<Field> preset_field(std::string_view name);

}  // namespace ocellus
