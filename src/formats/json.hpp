#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace ocellus {

using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8, which a file's name may hold, become U+FFFD.
inline std::string compact(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace ocellus
