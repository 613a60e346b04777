ocellus_test(formats
  SOURCES camera_file_test.cpp camera_json_test.cpp drawing_test.cpp hints_csv_test.cpp json_test.cpp
    drive_files_test.cpp color_export_test.cpp color_import_test.cpp pixels_csv_test.cpp report_test.cpp
  LIBRARIES ocellus::formats nlohmann_json::nlohmann_json)
target_compile_definitions(formats_test PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
