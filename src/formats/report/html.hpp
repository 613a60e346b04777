#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ocellus/core/result.hpp"

namespace ocellus {

/// All that comes before a report's first heading.
[[nodiscard]] std::string page_head(std::string_view title);

[[nodiscard]] std::string problems_section(std::span<const Problem> problems);

/// Text that stays text, in an element or in an attribute.
[[nodiscard]] std::string escaped(std::string_view text);

/// An address that holds the picture itself.
[[nodiscard]] std::string jpeg_address(std::string_view jpeg);

/// The first row is the heading. Cells go in as they are.
[[nodiscard]] std::string html_table(std::span<const std::vector<std::string>> rows);

}  // namespace ocellus
