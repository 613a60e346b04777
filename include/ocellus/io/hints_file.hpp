#pragma once

#include <filesystem>
#include <vector>

#include "ocellus/calibrate/options.hpp"
#include "ocellus/io/frame_source.hpp"

namespace ocellus {

struct LoadedHints {
  std::vector<Hint> hints;
  std::vector<Problem> notes;
};

/// Reads a CSV file of hints, and goes through `frames` to number those that it names. A name is a
/// frame's file name, with as many of its folders as it takes to tell it from the others. Hints for
/// frames that are not there get a note, or are refused if there are no others.
[[nodiscard]] Result<LoadedHints> load_hints(const std::filesystem::path& path, const Field& field,
                                             FrameSource frames);

}  // namespace ocellus
