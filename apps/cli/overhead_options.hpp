#pragma once

#include "command.hpp"
#include "ocellus/calibrate/options.hpp"

namespace ocellus::cli {

/// Adds the options of `calibrate` that only an overhead camera has.
void add_overhead_options(CLI::App& command, OverheadOptions& options);

}  // namespace ocellus::cli
