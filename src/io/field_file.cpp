#include "ocellus/io/field_file.hpp"

#include "ocellus/field/description.hpp"
#include "ocellus/io/files.hpp"

namespace ocellus {

Result<Field> load_field(const std::string& preset_or_path) {
  constexpr std::size_t kMaxFieldFile = 1 << 20;
  auto preset = preset_field(preset_or_path);
  std::error_code ignored;
  const bool is_path = preset_or_path.find_first_of("./") != std::string::npos ||
                       std::filesystem::exists(preset_or_path, ignored);
  if (preset || !is_path) return preset;
  return read_file(preset_or_path, kMaxFieldFile).and_then([&](const std::string& yaml) {
    return parse_field(yaml, preset_or_path);
  });
}

}  // namespace ocellus
