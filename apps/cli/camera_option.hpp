#pragma once

#include <string>

#include "command.hpp"
#include "ocellus/robot/cameras.hpp"

namespace ocellus::cli {

/// Adds the option that picks one of a profile's cameras.
inline CLI::Option* add_camera_name(CLI::App& command, std::string& name,
                                    const std::string& option = "--camera") {
  const auto check = [](const std::string& given) {
    const Result<> sound = check_camera_name(given);
    return sound ? std::string() : sound.error().message;
  };
  return command.add_option(option, name, "Which camera, in a profile that is to hold several")
      ->type_name("NAME")
      ->check(CLI::Validator(check, ""));
}

}  // namespace ocellus::cli
