# The warnings that all of the project's own code compiles without.
function(ocellus_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  # Clang 19 blames the caller for what libstdc++ 12 uses inside std::stable_sort.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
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
endfunction()

# ocellus_test(NAME SOURCES file... LIBRARIES library...) defines the test program NAME_test.
function(ocellus_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name}_test ${arg_SOURCES})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  # Optimising the tests' own code would double the build time and gain nothing.
  target_compile_options(${name}_test PRIVATE -O1)
  ocellus_warnings(${name}_test)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST)
endfunction()
