find_package(nlohmann_json REQUIRED GLOBAL)
find_package(pugixml REQUIRED GLOBAL)

ocellus_module(formats
  SOURCES
    mirror_files.cpp mirror_plot.cpp
    canvas.cpp hints_csv.cpp overlay.cpp packing.cpp profile_reader.cpp profile_writer.cpp
    camera_json.cpp json_entry.cpp overhead_json.cpp sensor_json.cpp serial_json.cpp
    board_results.cpp csv.cpp pixels_csv.cpp rig_json.cpp
    cameras/camera_file.cpp cameras/named_models.cpp cameras/ocamcalib.cpp cameras/opencv.cpp
    cameras/spikes.cpp cameras/tree.cpp
    pilot_text.cpp recorded.cpp scene_packet.cpp
    drive/log_csv.cpp drive/log_builder.cpp drive/model_json.cpp drive/page.cpp drive/results.cpp
    plan_files.cpp
    exports/camera_boards.cpp exports/camera_scripts.cpp exports/capture_reader.cpp
    exports/box_fit.cpp exports/c_header.cpp exports/class_names.cpp exports/cmvision.cpp
    exports/c_driving.cpp
    exports/color_file.cpp exports/color_spaces.cpp exports/examples.cpp exports/export.cpp
    exports/floor_grid.cpp exports/hsv_files.cpp exports/import.cpp exports/score.cpp
    exports/openmv_module.cpp exports/openmv_script.cpp exports/ssl_vision.cpp
    field_paths.cpp geometry_text.cpp light_text.cpp results_json.cpp stroke_font.cpp tags.cpp
    report/figures.cpp report/geometry_sections.cpp report/html.cpp report/page.cpp
  PUBLIC ocellus::dewarp ocellus::robot
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml yaml-cpp)
target_include_directories(ocellus_formats PRIVATE .)
include(ssl/Packets.cmake)
