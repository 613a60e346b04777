#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <functional>
#include <vector>

#include "ocellus/core/result.hpp"
#include "ocellus/formats/names.hpp"
#include "ocellus/formats/text.hpp"

namespace ocellus::cli {

/// A subcommand, and what to do if the command line chooses it. A problem with the code `usage`
/// gives the exit status 2, and any other 1.
struct Command {
  CLI::App* parser;
  std::function<Result<>()> run;
};

Command add_calibrate(CLI::App& app);
Command add_run(CLI::App& app);
Command add_camera(CLI::App& app);
Command add_export(CLI::App& app);
Command add_import(CLI::App& app);
Command add_capture(CLI::App& app);
Command add_recording(CLI::App& app);
Command add_serial(CLI::App& app);
Command add_dewarp(CLI::App& app);
Command add_drive(CLI::App& app);
Command add_field(CLI::App& app);
Command add_pilot(CLI::App& app);
Command add_mirror(CLI::App& app);
Command add_plan(CLI::App& app);
Command add_sim(CLI::App& app);
Command add_ssl(CLI::App& app);

/// Adds an option that takes one of a few words, in any letter case.
template <class T, std::size_t N, class Target>
void add_choice(CLI::App& command, const std::string& option, const Names<T, N>& names,
                Target& target, const std::string& description) {
  std::string words;
  for (const auto& [word, value] : names) words.append(words.empty() ? "" : "|").append(word);
  const auto choose = [=, &target](const std::string& given) {
    for (const auto& [word, value] : names) {
      if (word != ascii_lower(given)) continue;
      target = value;
      return;
    }
    throw CLI::ValidationError(option, fmt::format("'{}' should be {}", given, words));
  };
  command.add_option_function<std::string>(option, choose, description)->type_name(words);
}

/// Accepts a number from `low` to `high`. CLI11's own range lets NaN through.
inline CLI::Validator between(double low, double high) {
  const auto check = [=](const std::string& given) {
    double value = 0;
    const bool good = CLI::detail::lexical_cast(given, value) && value >= low && value <= high;
    return good ? "" : fmt::format("'{}' should be a number from {} to {}", given, low, high);
  };
  return {check, ""};
}

/// Adds `--size WxH`, for pictures as large as any that can be read.
inline CLI::Option* add_sides(CLI::App& command, const std::function<void(Size)>& take,
                              const std::string& description) {
  const auto check = [=](const std::pair<int, int>& sides) {
    const Size size{sides.first, sides.second};
    const Result<> sound = check_layout(PixelFormat::kGray, size, size.width);
    if (!sound) throw CLI::ValidationError("--size", sound.error().message);
    take(size);
  };
  return command.add_option_function<std::pair<int, int>>("--size", check, description)
      ->delimiter('x')
      ->type_name("WxH");
}

}  // namespace ocellus::cli
