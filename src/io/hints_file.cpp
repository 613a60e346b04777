#include "ocellus/io/hints_file.hpp"

#include <algorithm>
#include <map>

#include "ocellus/formats/hints_csv.hpp"
#include "ocellus/formats/text.hpp"
#include "ocellus/io/files.hpp"

namespace ocellus {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxHintsFile = 4 << 20;

/// A frame that some hint may mean.
struct Candidate {
  int index = 0;
  Size size;
  std::string name;
};

/// A name's parts, from the file's own upwards, however they were typed.
std::vector<std::string> parts_of(std::string name) {
  std::ranges::replace(name, '\\', '/');
  std::vector<std::string> parts;
  for (const fs::path& part : fs::path(ascii_lower(std::move(name))).lexically_normal()) {
    parts.push_back(part.string());
  }
  std::ranges::reverse(parts);
  return parts;
}

/// The candidates that share most folders with the hint's name.
std::vector<Candidate> best_matches(const HintRow& row, std::vector<Candidate> candidates) {
  const std::vector<std::string> wanted = parts_of(row.image);
  const auto shared_parts = [&](const Candidate& candidate) {
    const std::vector<std::string> parts = parts_of(candidate.name);
    return std::ranges::mismatch(wanted, parts).in1 - wanted.begin();
  };
  const auto most = shared_parts(std::ranges::max(candidates, {}, shared_parts));
  std::erase_if(candidates, [&](const Candidate& other) { return shared_parts(other) < most; });
  return candidates;
}

Result<Hint> place(const HintRow& row, const std::vector<Candidate>& candidates) {
  const std::vector<Candidate> matches = best_matches(row, candidates);
  const Candidate& frame = matches.front();
  if (matches.back().name != frame.name) {
    return fail("bad_hints", "'{}' could be {} or {}; give its folder too", row.image, frame.name,
                matches.back().name);
  }
  if (!frame.size.contains(row.x, row.y)) {
    return fail("bad_hints", "({}, {}) lies outside {}, which is {}x{}", row.x, row.y, frame.name,
                frame.size.width, frame.size.height);
  }
  return Hint{frame.index, row.x, row.y, row.label};
}

}  // namespace

Result<LoadedHints> load_hints(const fs::path& path, const Field& field, FrameSource frames) {
  const auto rows = read_file(path, kMaxHintsFile).and_then([&](const std::string& csv) {
    return parse_hints(csv, field, path.string());
  });
  if (!rows) return fail(rows.error());

  std::map<std::string, std::vector<Candidate>> by_file_name;
  for (const HintRow& row : *rows) by_file_name[parts_of(row.image).front()];
  int index = 0;
  const auto listed = frames.for_each([&](const Frame& frame) -> Result<> {
    const auto named = by_file_name.find(parts_of(frame.name()).front());
    if (named != by_file_name.end()) {
      named->second.push_back({index, frame.image.size(), frame.name()});
    }
    ++index;
    return {};
  });
  if (!listed) return fail(listed.error());

  LoadedHints loaded;
  std::vector<const HintRow*> unused;
  for (const HintRow& row : *rows) {
    const std::vector<Candidate>& candidates = by_file_name[parts_of(row.image).front()];
    if (candidates.empty()) {
      unused.push_back(&row);
      continue;
    }
    const auto hint = place(row, candidates);
    if (!hint) {
      return fail(about(fmt::format("{}, line {}", path.string(), row.line), hint.error()));
    }
    loaded.hints.push_back(*hint);
  }
  if (unused.empty()) return loaded;

  const auto problem =
      fail("hints_unused", "{}, line {}: no frame is named '{}'. {} of its {} could not be used",
           path.string(), unused.front()->line, unused.front()->image, unused.size(),
           counted(rows->size(), "hint"));
  if (loaded.hints.empty()) return problem;
  loaded.notes.push_back(problem.value());
  return loaded;
}

}  // namespace ocellus
