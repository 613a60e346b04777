#include <nlohmann/json.hpp>

#include "ocellus/formats/text.hpp"
#include "ocellus/sim/scenario.hpp"

namespace ocellus::sim {
namespace {

constexpr int kDecimals = 4;

}  // namespace

std::string outcome_text(const Outcome& outcome) {
  std::string text =
      fmt::format("{} of {} succeeded\n", outcome.succeeded, counted(outcome.trials, "trial"));
  for (const auto& [name, value] : outcome.figures) {
    text += fmt::format("  {:<36}{}\n", name,
                        value ? fmt::format("{}", rounded(*value, kDecimals)) : "-");
  }
  return text;
}

std::string outcome_json(const Outcome& outcome) {
  using Json = nlohmann::ordered_json;
  Json figures = Json::object();
  for (const auto& [name, value] : outcome.figures) {
    figures[name] = value ? Json(rounded(*value, kDecimals)) : Json();
  }
  return Json{{"trials", outcome.trials}, {"succeeded", outcome.succeeded}, {"figures", figures}}
      .dump();
}

}  // namespace ocellus::sim
