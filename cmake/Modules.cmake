# The warnings that all of the project's own code compiles without.
function(ocellus_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  # Clang 19 blames the caller for what libstdc++ 12 uses inside std::stable_sort.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endfunction()

# ocellus_precompile(TARGET [header...]) precompiles the headers that nearly every file needs, and
# any more that are named. Name none of the project's own, whose warnings would be silenced.
function(ocellus_precompile target)
  if(OCELLUS_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <cmath> <functional> <memory>
      <numbers> <optional> <span> <string> <variant> <vector> <fmt/core.h> <tl/expected.hpp>
      ${ARGN})
  endif()
endfunction()

# ocellus_module(NAME SOURCES file... [PUBLIC library...] [PRIVATE library...])
# defines the library ocellus::NAME.
function(ocellus_module name)
  cmake_parse_arguments(arg "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(ocellus_${name} STATIC ${arg_SOURCES})
  add_library(ocellus::${name} ALIAS ocellus_${name})
  target_include_directories(ocellus_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_compile_features(ocellus_${name} PUBLIC cxx_std_20)
  target_link_libraries(ocellus_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  ocellus_warnings(ocellus_${name})
  # A few files would not repay the effort.
  list(LENGTH arg_SOURCES count)
  if(count GREATER 5)
    ocellus_precompile(ocellus_${name})
  endif()
endfunction()

# A program that is compiled as tests are.
function(ocellus_test_program target)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${target} ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  # Optimising the tests' own code any more would double the build time and gain nothing.
  target_compile_options(${target} PRIVATE $<IF:$<CONFIG:Release>,-O1,-O0>)
  ocellus_warnings(${target})
endfunction()

# ocellus_test(NAME SOURCES file... LIBRARIES library...) defines the test program NAME_test.
function(ocellus_test name)
  ocellus_test_program(${name}_test ${ARGN})
  if(OCELLUS_PRECOMPILE)
    target_precompile_headers(${name}_test REUSE_FROM test_headers)
  endif()
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST)
endfunction()
