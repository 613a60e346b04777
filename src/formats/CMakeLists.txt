find_package(nlohmann_json REQUIRED GLOBAL)

ocellus_module(formats
  SOURCES
    canvas.cpp hints_csv.cpp overlay.cpp packing.cpp profile_reader.cpp profile_writer.cpp
    camera_json.cpp json_entry.cpp
    board_results.cpp csv.cpp pixels_csv.cpp
    report_html.cpp results_json.cpp stroke_font.cpp
  PUBLIC ocellus::robot
  PRIVATE nlohmann_json::nlohmann_json yaml-cpp)
