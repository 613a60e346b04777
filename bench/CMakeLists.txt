find_package(OpenCV REQUIRED core imgproc imgcodecs)

add_executable(ocellus_bench main.cpp blobs_bench.cpp dewarp_bench.cpp light_bench.cpp
  overhead_bench.cpp pose_bench.cpp
  scenes.cpp signature_bench.cpp sim_bench.cpp vision_bench.cpp)
target_link_libraries(ocellus_bench PRIVATE ocellus::formats ocellus::sim hwy::hwy ${OpenCV_LIBS})
target_include_directories(ocellus_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(ocellus_bench PRIVATE SHARED_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
ocellus_warnings(ocellus_bench)

# python_overhead.py loads this.
add_library(native_loop MODULE native_loop.cpp)
target_link_libraries(native_loop PRIVATE ocellus::io)
ocellus_warnings(native_loop)

foreach(survey flicker knocks lights rigs robots worlds)
  add_executable(ocellus_${survey} rendered_${survey}.cpp)
  target_include_directories(ocellus_${survey} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(ocellus_${survey} PRIVATE ocellus::io ocellus::sim)
  ocellus_warnings(ocellus_${survey})
endforeach()

add_executable(ocellus_plans plans.cpp)
target_include_directories(ocellus_plans PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(ocellus_plans PRIVATE ocellus::plan ocellus::embedded)
target_compile_options(ocellus_plans PRIVATE -fno-math-errno)
ocellus_warnings(ocellus_plans)
# The peer is optional. Debian's libompl-dev has a CMake package, but that needs more of Boost.
find_path(OMPL_HEADERS ompl/config.h PATH_SUFFIXES ompl-1.5 ompl-1.6)
find_library(OMPL_LIBRARY ompl)
if(OMPL_HEADERS AND OMPL_LIBRARY)
  find_package(Eigen3 REQUIRED)
  target_compile_definitions(ocellus_plans PRIVATE OCELLUS_OMPL)
  target_include_directories(ocellus_plans SYSTEM PRIVATE ${OMPL_HEADERS})
  target_link_libraries(ocellus_plans PRIVATE ${OMPL_LIBRARY} Eigen3::Eigen)
endif()

add_executable(ocellus_network network.cpp)
target_link_libraries(ocellus_network PRIVATE ocellus::drive)
ocellus_warnings(ocellus_network)
# The peer is optional: Debian's libfann-dev.
find_path(FANN_HEADERS floatfann.h)
find_library(FANN_LIBRARY floatfann)
if(FANN_HEADERS AND FANN_LIBRARY)
  target_compile_definitions(ocellus_network PRIVATE OCELLUS_FANN)
  target_include_directories(ocellus_network SYSTEM PRIVATE ${FANN_HEADERS})
  target_link_libraries(ocellus_network PRIVATE ${FANN_LIBRARY})
endif()

add_executable(ocellus_tracks real_tracks.cpp)
target_link_libraries(ocellus_tracks PRIVATE ocellus::sim)
ocellus_warnings(ocellus_tracks)
