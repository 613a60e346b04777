#include "report/html.hpp"

#include <fmt/format.h>

namespace ocellus {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1b2029; --soft: #5b6472; --rule: #d9dde4 }
@media (prefers-color-scheme: dark) {
  :root { --page: #12151b; --card: #1c212a; --ink: #e8ebf0; --soft: #9aa4b3; --rule: #333b48 }
}
body { margin: 0 auto; padding: 2rem 1rem; max-width: 72rem; background: var(--page); color: var(--ink);
       font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.7rem }
h2 { margin: 2.2rem 0 .4rem; font-size: 1.2rem }
h3 { margin: 1.2rem 0 .4rem; font-size: 1rem }
p { margin: .3rem 0 .8rem }
small, .soft { color: var(--soft) }
small { display: block; font-size: .85rem }
ul { margin: 0; padding: 0; list-style: none }
li, figure { margin: 0; background: var(--card); border: 1px solid var(--rule); border-radius: .5rem; overflow: hidden }
li > div, figcaption, .problems li { padding: .6rem .8rem }
.problems li { margin-bottom: .5rem; border-left: .3rem solid #e8a317 }
.colors, .frames { display: grid; gap: .8rem }
.colors { grid-template-columns: repeat(auto-fill, minmax(min(10.5rem, 45%), 1fr)) }
.frames { grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr)) }
.shades { display: block; height: 3.5rem; border-bottom: 1px solid var(--rule) }
.unseen { background: repeating-linear-gradient(135deg, var(--rule) 0 2px, transparent 2px 10px) }
.key { display: inline-block; width: .7em; height: .7em; margin-right: .4em; border-radius: 50%; outline: 1px solid var(--soft) }
img, svg { display: block; width: 100% }
code { white-space: nowrap }
.columns { display: grid; column-gap: 2rem; grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr)) }
section { min-width: 0 }
section figure { margin-bottom: .8rem }
.table, pre { overflow-x: auto; background: var(--card); border: 1px solid var(--rule); border-radius: .5rem }
.table { margin-bottom: .8rem }
table { width: 100%; border-collapse: collapse; font-size: min(.9rem, 3.2vw); font-variant-numeric: tabular-nums; overflow-wrap: normal }
th { font-weight: normal; color: var(--soft); vertical-align: bottom }
th, td { padding: .2rem min(.6rem, 1vw); text-align: right }
td { border-top: 1px solid var(--rule); white-space: nowrap }
pre { padding: .8rem; font-size: .85rem; user-select: all; -webkit-user-select: all }
svg { font-size: 15px; fill: var(--ink); stroke-linecap: round; stroke-linejoin: round }
.ring { fill: none; stroke: #fff; stroke-opacity: .75; stroke-dasharray: 2 4 }
.over { stroke: #000; stroke-width: 3px; paint-order: stroke }
.large { font-size: 19px; font-weight: bold }
.number { fill: #123; font-size: 13px; font-weight: bold; text-anchor: middle }
.grid { stroke: var(--rule) }
.typical { fill: #2a7fd0 }
.most { fill: #2a7fd0; fill-opacity: .3 }
</style>
)";

}  // namespace

std::string page_head(std::string_view title) {
  return fmt::format("{}<title>{}</title>\n", kHead, escaped(title));
}

std::string problems_section(std::span<const Problem> problems) {
  if (problems.empty()) return "<h2>Problems</h2>\n<p>None were found.</p>\n";
  std::string html = "<h2>Problems, and what to do</h2>\n<ul class='problems'>\n";
  for (const Problem& problem : problems) {
    html += fmt::format("<li>{}<small>{}</small></li>\n", escaped(problem.message),
                        escaped(problem.code));
  }
  return html + "</ul>\n";
}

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
