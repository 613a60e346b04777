#include "overhead_json.hpp"

#include "ocellus/formats/field_parts.hpp"

namespace ocellus {

OverheadSetup read_overhead(const JsonEntry& entry) {
  OverheadSetup overhead{.id = entry["id"].whole_number(0, 255)};
  if (entry.has("part")) overhead.part = entry["part"].choice(kFieldPartNames);
  if (entry.has("x_towards")) overhead.x_towards = entry["x_towards"].choice(kForwardNames);
  if (entry.has("field_size")) {
    const auto [length, width] = entry["field_size"].numbers<2>();
    entry["field_size"].require(length > 0 && width > 0, "should be above 0");
    overhead.field_size = {length, width};
  }
  return overhead;
}

Json overhead_json(const OverheadSetup& overhead) {
  Json json{{"id", overhead.id}};
  for (const auto& [name, part] : kFieldPartNames) {
    if (part == overhead.part) json["part"] = name;
  }
  if (overhead.x_towards) json["x_towards"] = name_of(*overhead.x_towards);
  if (const auto& size = overhead.field_size) json["field_size"] = {size->x, size->y};
  return json;
}

}  // namespace ocellus
