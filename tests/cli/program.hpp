#pragma once

#include "io/scratch.hpp"

namespace ocellus {

/// A fixture that runs the program.
class Program : public Scratch {
 protected:
  Outcome ocellus(const std::string& arguments) { return shell("'" PROGRAM "' " + arguments); }

  std::string succeed(const std::string& arguments) {
    const Outcome outcome = ocellus(arguments);
    EXPECT_EQ(outcome.status, 0) << arguments << '\n' << outcome.err;
    return outcome.out;
  }

  /// The message.
  std::string refuse(const std::string& arguments, int status = 1) {
    const Outcome outcome = ocellus(arguments);
    EXPECT_EQ(outcome.status, status) << arguments << '\n' << outcome.err;
    EXPECT_LT(outcome.peak_mb, 200) << arguments;
    return outcome.err;
  }
};

}  // namespace ocellus
