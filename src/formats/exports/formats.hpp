#pragma once

#include <optional>

#include "json_entry.hpp"
#include "ocellus/formats/color_import.hpp"

// Each format's writer and reader. A reader gives nothing for a file of another format, and throws
// `JsonMistake` at a damaged one of its own.

namespace ocellus::exports {

[[nodiscard]] std::string write_opencv(const Field& field, std::span<const ClassBoxes> classes);
[[nodiscard]] std::optional<Thresholds> read_opencv(const JsonEntry& root);

/// These two take one box for each class.
[[nodiscard]] std::string write_photonvision(const Field& field,
                                             std::span<const ClassBoxes> classes);
[[nodiscard]] std::string write_cmvision(const Field& field, const Palette& palette,
                                         std::span<const ClassBoxes> classes);
[[nodiscard]] std::optional<Thresholds> read_photonvision(const JsonEntry& root);
[[nodiscard]] std::optional<Thresholds> read_cmvision(std::string_view text);

[[nodiscard]] Export write_openmv(const Profile& profile, const ExportOptions& options,
                                  std::span<const ClassBoxes> classes);
[[nodiscard]] std::optional<Thresholds> read_openmv(std::string_view text);

[[nodiscard]] Export export_ssl_vision(const Field& field, const Palette& palette);
[[nodiscard]] std::optional<Thresholds> read_ssl_vision(std::string_view text);

[[nodiscard]] Result<Export> export_c_header(const Profile& profile, const Palette& palette,
                                             std::size_t budget);

/// The part of a C header that holds the slip map and the robot's weights, if there are any.
[[nodiscard]] Export c_driving(const Profile& profile);

// What they share.

/// A name with `_` for all but its letters and digits, and not too long for any reader.
[[nodiscard]] std::string one_word(std::string_view name);

/// The class that another tool's name stands for: a class's own, an object's, or a colour word that
/// only one class has. In a longer name, all such words must agree. `kUnknown` if there is none.
[[nodiscard]] Label label_named(const Field& field, std::string_view name);

/// A name, which a loose reader may have taken for a number.
[[nodiscard]] std::string name_in(const JsonEntry& entry);

/// A whole number from 0 to `top`.
[[nodiscard]] std::uint8_t level_in(const JsonEntry& entry, int top = 255);

[[nodiscard]] Thresholds::Class class_of_boxes(std::string name, std::vector<ColorBox> boxes);

[[nodiscard]] Result<> check_light(const Profile& profile, int light);

[[nodiscard]] Json scores_json(const Field& field, std::span<const ClassScore> scores);

}  // namespace ocellus::exports
