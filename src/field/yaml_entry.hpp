#pragma once

#include <yaml-cpp/yaml.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ocellus {

/// Thrown by `Entry`, and caught where the file's name is known.
struct Mistake {
  int line = 1;
  std::string key;  ///< Empty for the file as a whole.
  std::string cause;
};

/// A YAML value that knows its line and key, so that it can say where it is wrong.
class Entry {
 public:
  Entry(const YAML::Node& node, std::string key, int line)
      : node_(node), key_(std::move(key)), line_(line) {}
  Entry(const Entry&) = default;
  /// Assigning to a `YAML::Node` would change the document.
  Entry& operator=(const Entry&) = delete;

  [[noreturn]] void reject(std::string cause) const;

  [[nodiscard]] bool blank() const { return node_.IsNull(); }
  /// One short line.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] double number() const;
  /// A list with a number for each of `names`.
  [[nodiscard]] std::vector<double> numbers(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] std::vector<Entry> items() const;
  /// A mapping's keys as they are written, none of them twice, and their values.
  [[nodiscard]] std::vector<std::pair<std::string, Entry>> members() const;

 private:
  YAML::Node node_;
  std::string key_;
  int line_;
};

/// A mapping with a fixed set of keys, in any letter case and with either spelling of "colour".
class Section {
 public:
  Section(const Entry& entry, std::initializer_list<std::string_view> keys);

  /// A key with no value counts as left out.
  [[nodiscard]] std::optional<Entry> find(std::string_view key) const;
  [[nodiscard]] Entry require(std::string_view key) const;
  /// The items of a list that may be left out.
  [[nodiscard]] std::vector<Entry> list(std::string_view key) const;

 private:
  Entry whole_;
  std::vector<std::pair<std::string, Entry>> members_;
};

}  // namespace ocellus
