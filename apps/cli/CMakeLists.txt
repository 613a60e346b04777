find_package(CLI11 REQUIRED)

add_library(ocellus_cli OBJECT
  main.cpp calibrate.cpp console.cpp field.cpp run.cpp source_arguments.cpp summary.cpp)
target_link_libraries(ocellus_cli PRIVATE ocellus::io CLI11::CLI11)
target_compile_definitions(ocellus_cli PRIVATE OCELLUS_VERSION="${PROJECT_VERSION}")
# No time is spent here, and optimising CLI11 fully would double the build.
target_compile_options(ocellus_cli PRIVATE -O1)
ocellus_warnings(ocellus_cli)
if(TARGET ocellus::robot)
  add_executable(ocellus)
  target_link_libraries(ocellus PRIVATE ocellus_cli ocellus::io ocellus::robot)
endif()
