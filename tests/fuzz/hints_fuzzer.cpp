#include "fuzzer.hpp"
#include "ocellus/core/image.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/formats/hints_csv.hpp"

void ocellus::fuzz(std::string_view input) {
  static const Field field = preset_field("rcj-2026").value();
  for (const HintRow& row : parse_hints(input, field, "hints").value_or(std::vector<HintRow>())) {
    require(!row.image.empty() && row.label <= field.colors.size());
    require(Size{kMaxImageSide + 1, kMaxImageSide + 1}.contains(row.x, row.y));
  }
}
