#pragma once

#include "run_feed.hpp"

namespace ocellus::cli {

/// Gives a recording of live or several cameras turn by turn, as its run had them. Null if the
/// frames come from anything else.
[[nodiscard]] Result<std::unique_ptr<Feed>> open_replay(const Cast& cast, bool keep_going);

}  // namespace ocellus::cli
