cmake_minimum_required(VERSION 3.25)
project(ocellus VERSION 0.1.0 LANGUAGES CXX)

option(OCELLUS_TESTS "Build the tests" OFF)
option(OCELLUS_BENCH "Build the benchmarks, which need OpenCV" OFF)
option(OCELLUS_PYTHON "Build the Python module" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Modules.cmake)

# In the order of docs/architecture.md: a module uses only those before it.
add_subdirectory(embedded)
foreach(module core field color optics drive vision plan calibrate robot dewarp formats sim io)
  add_subdirectory(src/${module})
endforeach()
add_subdirectory(apps/cli)

if(OCELLUS_PYTHON)
  add_subdirectory(python)
endif()
if(OCELLUS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(OCELLUS_BENCH)
  add_subdirectory(bench)
endif()

include(cmake/Package.cmake)
