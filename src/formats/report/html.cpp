#include "report/html.hpp"

#include <fmt/format.h>

namespace ocellus {

std::string escaped(std::string_view text) {
  std::string html;
  for (const char character : text) {
    if (std::string_view("&<>\"'").find(character) == std::string_view::npos) {
      html += character;
    } else {
      html += fmt::format("&#{};", static_cast<int>(character));
    }
  }
  return html;
}

std::string jpeg_address(std::string_view jpeg) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text = "data:image/jpeg;base64,";
  for (std::size_t at = 0; at < jpeg.size(); at += 3) {
    const std::string_view group = jpeg.substr(at, 3);
    unsigned bits = 0;
    for (std::size_t i = 0; i < group.size(); ++i) {
      bits |= unsigned{static_cast<unsigned char>(group[i])} << (16 - 8 * i);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      text += i <= group.size() ? kDigits[bits >> (18 - 6 * i) & 63U] : '=';
    }
  }
  return text;
}

std::string html_table(std::span<const std::vector<std::string>> rows) {
  std::string html = "<div class='table'><table>\n";
  for (const std::vector<std::string>& row : rows) {
    html += "<tr>";
    const std::string_view tag = &row == rows.data() ? "th" : "td";
    for (const std::string& cell : row) html += fmt::format("<{0}>{1}</{0}>", tag, cell);
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

}  // namespace ocellus
