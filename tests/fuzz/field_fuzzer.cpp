#include "fuzzer.hpp"
#include "ocellus/field/description.hpp"

void ocellus::fuzz(std::string_view input) {
  const Result<Field> field = parse_field(input, "field");
  if (!field) return require(field.error().message.starts_with("field"));
  const Result<Field> again = parse_field(to_yaml(*field), "copy");
  require(again && *again == *field);
}
