#include "overhead_options.hpp"

#include <algorithm>

#include "ocellus/field/teams.hpp"
#include "ocellus/formats/field_parts.hpp"

namespace ocellus::cli {
namespace {

/// So many numbers within a range, with any of `separators` between them.
template <std::size_t N>
std::array<double, N> numbers_in(const std::string& option, std::string text,
                                 std::string_view separators, std::pair<double, double> range,
                                 std::string_view expected) {
  const std::string complaint = fmt::format("'{}' should be {}", text, expected);
  std::ranges::replace_if(text, [&](char c) { return separators.find(c) != separators.npos; }, ' ');
  const std::vector<std::string> words = CLI::detail::split_up(text);
  if (words.size() != N) throw CLI::ValidationError(option, complaint);
  std::array<double, N> numbers{};
  for (std::size_t i = 0; i < N; ++i) {
    if (!CLI::detail::lexical_cast(words[i], numbers[i]) ||
        !(numbers[i] >= range.first && numbers[i] <= range.second)) {
      throw CLI::ValidationError(option, complaint);
    }
  }
  return numbers;
}

}  // namespace

void add_overhead_options(CLI::App& command, OverheadOptions& options) {
  const std::size_t others = command.get_options().size();
  const auto take_size = [&](const std::string& text) {
    const auto [length, width] = numbers_in<2>("--field-size", text, "xX", {0.1, 100},
                                               "the length and the width in metres, as in 9x6.05");
    options.field_size = {length, width};
  };
  command
      .add_option_function<std::string>("--field-size", take_size,
                                        "As measured between the middles of the outer lines")
      ->type_name("LENGTHxWIDTH");
  for (std::size_t team = 0; team < kTeamColors.size(); ++team) {
    command
        .add_option(fmt::format("--{}-height", kTeamColors[team]), options.robot_heights[team],
                    fmt::format("The height of the {} team's tags", kTeamColors[team]))
        ->type_name("METRES")
        ->check(between(0.001, 1));
  }
  command.add_option("--camera-id", options.id, "The camera's number in SSL packets (default: 0)")
      ->type_name("N")
      ->check(between(0, 255));
  add_choice(command, "--part", kFieldPartNames, options.part,
             "The half or the quarter that the camera hangs over (default: all)");
  add_choice(command, "--x-towards", kForwardNames, options.x_towards,
             "The side of the image that the field's +x leads to (default: right, or else up)");
  const auto take_corners = [&](const std::string& text) {
    const auto n = numbers_in<8>("--corners", text, ",;", {-kMaxImageSide, 2 * kMaxImageSide},
                                 "four pixels, as in \"31,20 610,24 606,451 35,446\"");
    options.corners = {{{n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}, {n[6], n[7]}}};
  };
  command
      .add_option_function<std::string>(
          "--corners", take_corners, "If lines do not do: the pixels of that part's four corners")
      ->type_name("\"X,Y X,Y X,Y X,Y\"");

  const std::vector<CLI::Option*> all = command.get_options();
  for (CLI::Option* option : std::span(all).subspan(others)) option->group("Overhead cameras");
}

}  // namespace ocellus::cli
