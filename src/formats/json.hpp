#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "ocellus/core/result.hpp"

namespace ocellus {

using Json = nlohmann::ordered_json;

inline double rounded(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return std::round(value * scale) / scale;
}

inline Json problems_json(std::span<const Problem> problems) {
  Json list = Json::array();
  for (const Problem& problem : problems) {
    list.push_back({{"code", problem.code}, {"message", problem.message}});
  }
  return list;
}

/// On one line. Bytes that are not UTF-8, which a file's name may hold, become U+FFFD.
inline std::string compact(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace ocellus
