ocellus_test(overhead
  SOURCES cameras_test.cpp robots_test.cpp ssl_test.cpp ../support/allocations.cpp
  LIBRARIES ocellus::io ocellus::sim nlohmann_json::nlohmann_json)
target_compile_definitions(overhead_test PRIVATE PROGRAM="$<TARGET_FILE:ocellus>"
  SHARED_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
add_dependencies(overhead_test ocellus)
