find_package(yaml-cpp REQUIRED GLOBAL)

# Each preset becomes one `{name, text}` entry of presets.inc.
set(entries "")
foreach(name rcj-2026 rcj-2020 ssl-a ssl-b vsss msl spl)
  file(READ presets/${name}.yaml text)
  string(APPEND entries "Preset{\"${name}\", R\"yaml(${text})yaml\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS presets/${name}.yaml)
endforeach()
file(CONFIGURE OUTPUT presets.inc CONTENT "@entries@" @ONLY)

ocellus_module(field
  SOURCES color_words.cpp field.cpp parse_field.cpp presets.cpp spelling.cpp pitch.cpp teams.cpp to_yaml.cpp yaml_entry.cpp
  PUBLIC ocellus::core
  PRIVATE yaml-cpp)
target_include_directories(ocellus_field PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
