find_package(CLI11 REQUIRED)

add_executable(ocellus
  camera.cpp camera_summary.cpp
  mirror.cpp mirror_summary.cpp
  event_notes.cpp main.cpp calibrate.cpp console.cpp field.cpp report.cpp run.cpp sim.cpp source_arguments.cpp
  summary.cpp)
target_sources(ocellus PRIVATE dewarp.cpp export.cpp import.cpp plan.cpp sim_scenarios.cpp)
target_sources(ocellus PRIVATE capture.cpp export_scripts.cpp recording.cpp replay_feed.cpp serial.cpp)
target_sources(ocellus PRIVATE calibrate_sensor.cpp live_printer.cpp run_feed.cpp run_pictures.cpp
  sim_source.cpp)
target_sources(ocellus PRIVATE drive.cpp overhead_options.cpp ssl.cpp)
target_sources(ocellus PRIVATE pilot.cpp pilot_robot.cpp)
target_link_libraries(ocellus PRIVATE ocellus::dewarp ocellus::io ocellus::sim CLI11::CLI11)
target_compile_definitions(ocellus PRIVATE OCELLUS_VERSION="${PROJECT_VERSION}")
# No time is spent here, and optimising CLI11 fully would double the build.
target_compile_options(ocellus PRIVATE $<IF:$<CONFIG:Release>,-O1,-O0>)
ocellus_warnings(ocellus)
