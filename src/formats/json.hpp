#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "ocellus/core/result.hpp"
#include "ocellus/formats/text.hpp"

namespace ocellus {

using Json = nlohmann::ordered_json;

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
