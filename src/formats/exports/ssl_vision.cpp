#include <yaml-cpp/binary.h>

#include <memory>
#include <pugixml.hpp>

#include "exports/examples.hpp"
#include "exports/formats.hpp"

namespace ocellus::exports {
namespace {

// A cell's value is its place in this list.
constexpr std::array<std::string_view, 10> kChannels{"",     "field", "orange", "yellow", "blue",
                                                     "pink", "cyan",  "green",  "white",  "black"};
constexpr std::size_t kCells = 1 << 16;
// ssl-vision allocates and saves twice what it uses.
constexpr std::size_t kSavedBytes = 2 * kCells;
constexpr std::size_t kLineLength = 72;

std::size_t cell_of(Levels yuv) {
  return (std::size_t{yuv[0]} >> 4U << 12U) | (std::size_t{yuv[1]} >> 2U << 6U) | (yuv[2] >> 2U);
}

/// The middle of a cell, clipped to what RGB can show.
Rgb color_of(std::size_t cell) {
  const std::array<std::uint8_t, 4> yuyv{static_cast<std::uint8_t>((cell >> 12U) * 16 + 8),
                                         static_cast<std::uint8_t>((cell >> 6U & 63U) * 4 + 2), 0,
                                         static_cast<std::uint8_t>((cell & 63U) * 4 + 2)};
  return rgb_at({yuyv.data(), {2, 1}, yuyv.size(), PixelFormat::kYuyv, YuvRange::kFull}, 0, 0);
}

/// For each label; 0 where ssl-vision has no channel for it.
std::array<std::uint8_t, kMaxColors + 1> channels_of(const Field& field) {
  std::array<std::uint8_t, kMaxColors + 1> channels{};
  channels[field.floor.color] = 1;
  for (std::size_t channel = 2; channel < kChannels.size(); ++channel) {
    const Label label = label_named(field, kChannels[channel]);
    if (channels[label] == 0) channels[label] = static_cast<std::uint8_t>(channel);
  }
  channels[kUnknown] = 0;
  return channels;
}

}  // namespace

Export export_ssl_vision(const Field& field, const Palette& palette) {
  const auto cell_of_rgb = [](Rgb color) { return cell_of(full_range_yuv(color)); };
  // A camera that sends YUV also reaches cells that no RGB colour does.
  std::vector<Label> labels(kCells);
  for (std::size_t cell = 0; cell < kCells; ++cell) labels[cell] = palette.table[color_of(cell)];
  coarsen(palette, cell_of_rgb, labels);

  const auto channels = channels_of(field);
  std::vector<std::uint8_t> saved(kSavedBytes);
  std::ranges::transform(labels, saved.begin(), [&](Label label) { return channels[label]; });
  const std::string base64 = YAML::EncodeBase64(saved.data(), saved.size());

  Export made{
      "\xEF\xBB\xBF<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"
      "<VarXML>\n\t<Var name=\"LUT Data\" type=\"blob\">\n"};
  for (std::size_t at = 0; at < base64.size(); at += kLineLength) {
    made.text.append(base64, at, kLineLength) += '\n';
  }
  made.text += "\t</Var>\n</VarXML>\n";
  made.scores = score_classes(palette, [&](Rgb color) {
    const Label label = labels[cell_of_rgb(color)];
    return channels[label] == 0 ? kUnknown : label;
  });
  for (const LearnedColor& color : palette.colors) {
    if (channels[color.label] != 0) continue;
    made.problems.push_back({"class_left_out", fmt::format("ssl-vision has no channel for '{}'",
                                                           field.name_of(color.label))});
  }
  return made;
}

std::optional<Thresholds> read_ssl_vision(std::string_view text) {
  if (text.find("<VarXML") == std::string_view::npos) return std::nullopt;
  pugi::xml_document document;
  if (const auto parsed = document.load_buffer(text.data(), text.size()); !parsed) {
    throw JsonMistake(fmt::format("its XML is damaged or cut short: {}", parsed.description()));
  }
  const pugi::xml_node blob = document.child("VarXML").find_child_by_attribute("name", "LUT Data");
  if (!blob) {
    throw JsonMistake("it has no LUT Data; ssl-vision's table is robocup-ssl-cam-N-lut-yuv.xml");
  }
  const std::string base64 = blob.child_value();
  // yaml-cpp 0.7 would index its table with such a byte as a negative number.
  if (std::ranges::any_of(base64, [](unsigned char c) { return c > 127; })) {
    throw JsonMistake("its LUT Data is not base64");
  }
  const auto cells = std::make_shared<const std::vector<std::uint8_t>>(YAML::DecodeBase64(base64));
  if (cells->size() != kSavedBytes && cells->size() != kCells) {
    throw JsonMistake(fmt::format("its LUT Data should be {} bytes in base64", kSavedBytes));
  }
  const std::span used(cells->data(), kCells);
  if (std::ranges::max(used) >= kChannels.size()) {
    throw JsonMistake(fmt::format("its table holds the value {}, which is no channel of ssl-vision",
                                  std::ranges::max(used)));
  }
  Thresholds thresholds{ColorFormat::kSslVision, kYuvSpace};
  for (std::size_t channel = 1; channel < kChannels.size(); ++channel) {
    if (std::ranges::count(used, channel) == 0) continue;
    thresholds.classes.push_back({std::string(kChannels[channel]),
                                  [=](Levels yuv) { return (*cells)[cell_of(yuv)] == channel; }});
  }
  return thresholds;
}

}  // namespace ocellus::exports
