#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ocellus {

/// Text that stays text, in an element or in an attribute.
[[nodiscard]] std::string escaped(std::string_view text);

/// An address that holds the picture itself.
[[nodiscard]] std::string jpeg_address(std::string_view jpeg);

/// The first row is the heading. Cells go in as they are.
[[nodiscard]] std::string html_table(std::span<const std::vector<std::string>> rows);

}  // namespace ocellus
