#include "yaml_entry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "spelling.hpp"

namespace ocellus {
namespace {

constexpr std::size_t kMaxTextBytes = 40;

/// No field is a kilometre across, and a bound keeps later arithmetic finite.
constexpr double kMaxMagnitude = 1000;

/// yaml-cpp counts lines from 0, and marks an empty value on the line of whatever follows it.
int line_of(const YAML::Node& node, int otherwise) {
  return node.IsNull() ? otherwise : node.Mark().line + 1;
}

std::string canonical_key(std::string_view written) {
  std::string key = lower_case(written);
  if (key.starts_with("colour")) key.erase(4, 1);
  return key;
}

}  // namespace

void Entry::reject(std::string cause) const { throw Mistake{line_, key_, std::move(cause)}; }

std::string Entry::text() const {
  if (blank() || (node_.IsScalar() && node_.Scalar().empty())) reject("a value is missing");
  if (!node_.IsScalar()) reject("expected a single value, not a list or a mapping");
  const std::string& text = node_.Scalar();
  if (text.size() > kMaxTextBytes) reject(fmt::format("longer than {} bytes", kMaxTextBytes));
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' ' || c == 0x7f; })) {
    reject("holds a control character");
  }
  return text;
}

double Entry::number() const {
  const std::string written = text();
  const char* const end = written.data() + written.size();
  double value = 0;
  const auto parsed = std::from_chars(written.data() + (written[0] == '+' ? 1 : 0), end, value);
  if (parsed.ec != std::errc{} || parsed.ptr != end || !std::isfinite(value)) {
    reject(fmt::format("'{}' is not a number; write it like 0.25, with no unit", written));
  }
  if (std::abs(value) >= kMaxMagnitude) {
    reject(fmt::format("{} is too large; lengths are in metres", written));
  }
  return value;
}

std::vector<double> Entry::numbers(std::initializer_list<std::string_view> names) const {
  if (!node_.IsSequence() || node_.size() != names.size()) {
    reject(fmt::format("expected {} numbers, [{}], each written like 0.25", names.size(),
                       fmt::join(names, ", ")));
  }
  std::vector<double> values;
  for (const Entry& item : items()) values.push_back(item.number());
  return values;
}

std::vector<Entry> Entry::items() const {
  if (!node_.IsSequence()) reject("expected a list, each item on a line that starts with '- '");
  std::vector<Entry> items;
  for (const YAML::Node& item : node_) items.emplace_back(item, key_, line_of(item, line_));
  return items;
}

std::vector<std::pair<std::string, Entry>> Entry::members() const {
  if (!node_.IsMap()) reject("expected 'key: value' pairs, with a space after each colon");
  std::vector<std::pair<std::string, Entry>> members;
  std::set<std::string> seen;
  for (const auto& member : node_) {
    const int line = line_of(member.first, line_);
    const std::string name = Entry(member.first, key_, line).text();
    const Entry value(member.second, key_.empty() ? name : fmt::format("{}.{}", key_, name), line);
    // yaml-cpp would keep the first and say nothing.
    if (!seen.insert(canonical_key(name)).second) value.reject("this key appears twice");
    members.emplace_back(name, value);
  }
  return members;
}

Section::Section(const Entry& entry, std::initializer_list<std::string_view> keys)
    : whole_(entry), members_(entry.members()) {
  for (auto& [key, value] : members_) {
    key = canonical_key(key);
    if (std::ranges::find(keys, key) != keys.end()) continue;
    if (key.find_first_not_of("0123456789") == std::string::npos) {
      value.reject("unknown key; is it part of a number? Write 0.25, not 0,25");
    }
    value.reject("unknown key; " + suggest(key, keys));
  }
}

std::optional<Entry> Section::find(std::string_view key) const {
  for (const auto& [name, value] : members_) {
    if (name == key && !value.blank()) return value;
  }
  return std::nullopt;
}

Entry Section::require(std::string_view key) const {
  const std::optional<Entry> value = find(key);
  if (!value) whole_.reject(fmt::format("'{}' is missing", key));
  return *value;
}

std::vector<Entry> Section::list(std::string_view key) const {
  const std::optional<Entry> value = find(key);
  return value ? value->items() : std::vector<Entry>{};
}

}  // namespace ocellus
