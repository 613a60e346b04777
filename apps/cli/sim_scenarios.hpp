#pragma once

#include "command.hpp"

namespace ocellus::cli {

Command add_sim_list(CLI::App& sim);
Command add_sim_run(CLI::App& sim);

/// Adds `--threads N`, where 0 means all cores.
inline void add_sim_threads(CLI::App& command, int& threads) {
  command.add_option("--threads", threads, "Use at most this many (default: all cores)")
      ->type_name("N")
      ->check(between(0, 1024));
}

}  // namespace ocellus::cli
