#pragma once

#include <string>
#include <string_view>

#include "ocellus/formats/color_export.hpp"

// Python for the hardware of OpenMV and Maix cameras. Each firmware's modules are imported only
// where they are used, so that the colours also serve on a laptop.

namespace ocellus::exports {

struct CameraBoard {
  /// `Camera`, `Lamp`, `_ticks` and `_since`, which the module and the capture script share.
  std::string_view camera;
  /// `_open_uart`.
  std::string_view uart;
  /// The settings that the capture script starts from, as the lines of a dictionary.
  std::string_view first_settings;
  std::string_view folder;  ///< Where that saves frames.
  std::string_view main_imports;
  std::string_view main_goes_on;
};

[[nodiscard]] const CameraBoard& board_of(ColorFormat format);

/// The board's `camera`, which ends within its class, and what all boards add to that.
[[nodiscard]] std::string camera_code(const CameraBoard& board);

/// The part of the module that replays the sensor's settings, checks the floor and sends packets.
void add_board(Export& made, const Profile& profile, const ExportOptions& options);

/// Ends a module with the line by which `origin_of_module` knows that nobody has changed it.
void seal_module(std::string& text);

inline constexpr std::string_view kModuleStart = "# Written by 'ocellus export'.";

}  // namespace ocellus::exports
