// Finds the LAB tuples in a team's script, which is never run.

#include <charconv>

#include "exports/formats.hpp"

namespace ocellus::exports {
namespace {

constexpr auto kNone = std::string_view::npos;
constexpr std::string_view kSpaces = " \t\r\n";

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_word(char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; }

/// A word ends at `_`, and at a capital that follows a small letter.
bool continues_word(char before, char c) {
  const bool hump = before >= 'a' && c >= 'A' && c <= 'Z';
  return is_word(c) && c != '_' && !hump;
}

bool speaks_of_thresholds(std::string_view text) {
  return ascii_lower(std::string(text)).find("thresh") != kNone;
}

/// `ball` for `BALL_THRESHOLD` and `threshBall`.
std::string class_name_in(std::string_view text) {
  constexpr std::array<std::string_view, 10> kFillers{"thresholds", "threshold", "thresh", "thr",
                                                      "th",         "lab",       "color",  "colour",
                                                      "generic",    "self"};
  std::string name;
  for (std::size_t at = 0, end = 1; at < text.size(); at = end++) {
    if (!is_word(text[at]) || text[at] == '_') continue;
    while (end < text.size() && continues_word(text[end - 1], text[end])) ++end;
    const std::string word = ascii_lower(std::string(text.substr(at, end - at)));
    if (std::ranges::count(kFillers, word) == 0) name += (name.empty() ? "" : "_") + word;
  }
  return name;
}

/// The whole numbers up to a closing bracket; none if anything else comes first.
std::vector<int> numbers_at(std::string_view text) {
  std::vector<int> numbers;
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t\r\n,", at)) != kNone;) {
    if (text[at] == ')' || text[at] == ']') return numbers;
    const auto [end, error] =
        std::from_chars(&text[at], text.data() + text.size(), numbers.emplace_back());
    if (error != std::errc()) break;
    at = end - text.data();
  }
  return {};
}

/// As the firmware takes them: missing limits are open, and reversed ones are sorted.
ColorBox box_of(std::span<const int> numbers) {
  ColorBox box;
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const int zero = channel == 0 ? 0 : kLabZero;
    const auto limit = [&](std::size_t place, int open) {
      return static_cast<std::uint8_t>(
          place < numbers.size() ? std::clamp(numbers[place], -zero, 255 - zero) + zero : open);
    };
    const std::uint8_t first = limit(2 * channel, 0);
    const std::uint8_t second = limit(2 * channel + 1, 255);
    std::tie(box.low[channel], box.high[channel]) = std::minmax(first, second);
  }
  return box;
}

struct Tuple {
  std::string name;
  ColorBox box;
  int line;
  std::size_t owner_at;  ///< Tells one assignment from another.
};

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  std::vector<Tuple> scan() && {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == '#') {
        move_to(text_.find('\n', at_));
      } else if (c == '"' || c == '\'') {
        read_string();
      } else if (is_word(c)) {
        const std::size_t end =
            std::find_if_not(text_.begin() + at_, text_.end(), is_word) - text_.begin();
        read_name(text_.substr(at_, end - at_), end, '=');
      } else {
        if (c == '(' || c == '[') read_tuple();
        if (c == '(' || c == '[' || c == '{') ++depth_;
        if (c == ')' || c == ']' || c == '}') --depth_;
        if (c == '\n' && depth_ <= 0) owner_ = {};
        move_to(at_ + 1);
      }
    }
    return std::move(tuples_);
  }

 private:
  static constexpr std::size_t kLongestName = 100;
  static constexpr std::size_t kMostTuples = 256;

  void move_to(std::size_t place) {
    place = std::min(place, text_.size());
    line_ += static_cast<int>(std::ranges::count(text_.substr(at_, place - at_), '\n'));
    at_ = place;
  }

  /// A variable before `=`, or a key before `:`, owns the tuples that follow.
  void read_name(std::string_view name, std::size_t end, char sign) {
    const std::size_t next = text_.find_first_not_of(kSpaces, end);
    if (next != kNone && text_[next] == sign && !text_.substr(next).starts_with("==")) {
      owner_ = name.substr(0, kLongestName);
      owner_at_ = at_;
      owner_is_key_ = sign == ':';
    }
    move_to(end);
  }

  void read_string() {
    const std::string triple(3, text_[at_]);
    const std::string_view quote = text_.substr(at_, text_.substr(at_).starts_with(triple) ? 3 : 1);
    const std::size_t begin = at_ + quote.size();
    std::size_t end = begin;
    while (end < text_.size() && !text_.substr(end).starts_with(quote) &&
           (quote.size() == 3 || text_[end] != '\n')) {
      end += text_[end] == '\\' ? 2 : 1;
    }
    read_name(text_.substr(begin, end - begin), end + quote.size(), ':');
  }

  void read_tuple() {
    const std::vector<int> numbers = numbers_at(text_.substr(at_ + 1));
    // Sizes and regions are short tuples too, and lists of six turn up in other files.
    const bool is_threshold =
        speaks_of_thresholds(owner_)
            ? numbers.size() >= 2 && numbers.size() <= 6
            : numbers.size() == 6 && !owner_.empty() && (text_[at_] == '(' || is_script_);
    if (!is_threshold) return;
    if (tuples_.size() == kMostTuples) throw JsonMistake("it has too many thresholds");
    // A key may be a class's very name, as in an export.
    std::string name = owner_is_key_ && !speaks_of_thresholds(owner_) ? std::string(owner_)
                                                                      : class_name_in(owner_);
    if (name.empty()) {
      const std::string_view rest = text_.substr(at_, text_.find('\n', at_) - at_);
      name = class_name_in(rest.substr(std::min(rest.find('#'), rest.size()), kLongestName));
    }
    // Not "line", which names a class.
    if (name.empty()) name = fmt::format("unnamed tuple in row {}", line_);
    tuples_.push_back({std::move(name), box_of(numbers), line_, owner_at_});
  }

  std::string_view text_;
  bool is_script_ = speaks_of_thresholds(text_) || text_.find("find_blobs") != kNone;
  std::size_t at_ = 0;
  int line_ = 1;
  int depth_ = 0;
  std::string_view owner_;
  std::size_t owner_at_ = 0;
  bool owner_is_key_ = false;
  std::vector<Tuple> tuples_;
};

}  // namespace

std::optional<Thresholds> read_openmv(std::string_view text) {
  const std::vector<Tuple> tuples = Scanner(text).scan();
  if (tuples.empty()) return std::nullopt;
  Thresholds thresholds{ColorFormat::kOpenMv, kLabSpace};
  for (const Tuple& first : tuples) {
    if (&*std::ranges::find(tuples, first.name, &Tuple::name) != &first) continue;
    std::vector<ColorBox> boxes;
    for (const Tuple& tuple : tuples) {
      if (tuple.name != first.name) continue;
      if (tuple.owner_at != first.owner_at) {
        throw JsonMistake(
            fmt::format("lines {} and {} both set '{}'; put # before the one that is not in use",
                        first.line, tuple.line, first.name));
      }
      boxes.push_back(tuple.box);
    }
    thresholds.classes.push_back(class_of_boxes(first.name, std::move(boxes)));
  }
  return thresholds;
}

}  // namespace ocellus::exports
