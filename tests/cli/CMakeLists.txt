ocellus_test(cli
  SOURCES camera_test.cpp cli_test.cpp export_test.cpp geometry_test.cpp light_test.cpp
    pilot_test.cpp
  LIBRARIES ocellus::io ocellus::sim nlohmann_json::nlohmann_json)
target_compile_definitions(cli_test PRIVATE PROGRAM="$<TARGET_FILE:ocellus>"
  EMBEDDED_DIR="${PROJECT_SOURCE_DIR}/embedded/src")
add_dependencies(cli_test ocellus)
