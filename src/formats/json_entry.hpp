#pragma once

#include <stdexcept>
#include <vector>

#include "json.hpp"
#include "ocellus/formats/names.hpp"

namespace ocellus {

/// Unwinds to the function that was asked to parse the file, and goes no farther.
struct JsonMistake : std::runtime_error {
  using runtime_error::runtime_error;
};

/// A value that knows its place in the file, to name it when it is not what it should be.
class JsonEntry {
 public:
  JsonEntry(const Json& json, std::string path) : json_(&json), path_(std::move(path)) {}

  [[noreturn]] void refuse(std::string_view because) const;
  void require(bool holds, std::string_view otherwise) const {
    if (!holds) refuse(otherwise);
  }

  [[nodiscard]] const Json& json() const { return *json_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Json& object() const;

  /// Whether the key is there, and not null.
  [[nodiscard]] bool has(const std::string& key) const;
  [[nodiscard]] JsonEntry operator[](const std::string& key) const;
  [[nodiscard]] std::vector<JsonEntry> items() const;

  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] double amount() const;  ///< Not below 0.
  [[nodiscard]] int whole_number(int least, int most) const;
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] Size frame_size() const;

  template <std::size_t N>
  [[nodiscard]] std::array<double, N> numbers() const {
    const std::vector<double> list = numbers();
    require(list.size() == N, fmt::format("should be {} numbers, not {}", N, list.size()));
    std::array<double, N> values{};
    std::ranges::copy(list, values.begin());
    return values;
  }

  template <class T, std::size_t N>
  [[nodiscard]] T choice(const Names<T, N>& names) const {
    std::string known;
    for (const auto& [name, value] : names) {
      if (name == text()) return value;
      known += fmt::format("{}{}", known.empty() ? "" : ", ", name);
    }
    refuse("should be one of " + known);
  }

 private:
  const Json* json_;
  std::string path_;
};

/// Refuses nesting that would overflow the stack, and a number of entries that would take minutes.
class Budget {
 public:
  void spend(int depth);

 private:
  int entries_ = 0;
};

/// Parses within a `Budget`.
[[nodiscard]] Json parse_bounded(std::string_view text);

/// A whole number from 1 up. Some tools write 1 as 1.0.
[[nodiscard]] bool is_count(const Json& json);

}  // namespace ocellus
