#include "overhead_json.hpp"

namespace ocellus {

OverheadSetup read_overhead(const JsonEntry& entry) {
  return {.id = entry["id"].whole_number(0, 255)};
}

Json overhead_json(const OverheadSetup& overhead) { return {{"id", overhead.id}}; }

}  // namespace ocellus
