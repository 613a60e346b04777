#include <memory>

#include "command.hpp"
#include "console.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/io/field_file.hpp"

namespace ocellus::cli {
namespace {

Result<> list_presets() {
  std::string table = fmt::format("{:<10} {:<14} {}\n", "name", "floor, m", "classes");
  for (const std::string_view name : preset_names()) {
    const auto field = preset_field(name);
    if (!field) return fail(field.error());
    const Vec2 size = field->floor.size.value_or(Vec2{});
    table += fmt::format("{:<10} {:<14}", name, fmt::format("{} x {}", size.x, size.y));
    for (const FieldColor& color : field->colors) table += ' ' + color.name;
    table += '\n';
  }
  return print(table);
}

Result<> show_field(const std::string& name) {
  // A preset's comments say where its sizes come from.
  if (const auto preset = preset_yaml(name)) return print(*preset);
  return load_field(name).map(to_yaml).and_then(print);
}

}  // namespace

Command add_field(CLI::App& app) {
  CLI::App* field = app.add_subcommand("field", "List the preset fields, or print one to edit");
  field->require_subcommand(1);
  field->add_subcommand("list", "List the presets")->footer("Example:\n  ocellus field list");

  const auto name = std::make_shared<std::string>();
  CLI::App* show = field->add_subcommand("show", "Print a preset as YAML, or check a file");
  show->add_option("NAME", *name, "A preset, or a YAML file")->required()->type_name("");
  for (CLI::App* command : {field, show}) {
    command->footer("Example:\n  ocellus field show rcj-2026 > our-field.yaml");
  }
  return {field, [=] { return show->parsed() ? show_field(*name) : list_presets(); }};
}

}  // namespace ocellus::cli
