#include "fuzzer.hpp"
#include "ocellus/formats/profile_json.hpp"

void ocellus::fuzz(std::string_view input) {
  const auto profile = parse_profile(input, "profile");
  if (profile) require(parse_profile(to_json(*profile, input), "again").value() == *profile);
}
