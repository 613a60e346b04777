find_package(GTest REQUIRED)
include(GoogleTest)

# All tests share the precompiled headers of this empty program, which has the same flags.
if(OCELLUS_PRECOMPILE)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  ocellus_test_program(test_headers
    SOURCES ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp
    LIBRARIES ocellus::core)
  ocellus_precompile(test_headers <filesystem> <gmock/gmock.h> <gtest/gtest.h>)
endif()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
