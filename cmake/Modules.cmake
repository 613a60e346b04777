# Most of a file's compile time goes on its headers. So tests, and all code under the sanitizers or
# clang-tidy, are compiled a whole target at a time. Private names must differ within a target.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The warnings that all of the project's own code compiles without.
function(ocellus_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  # In a unity build, a local name may hide one that is private to another file.
  target_compile_options(${target} PRIVATE $<$<BOOL:${CMAKE_UNITY_BUILD}>:-Wno-shadow>)
  # Clang 19 blames the caller for what libstdc++ 12 uses inside std::stable_sort.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endfunction()

# ocellus_module(NAME SOURCES file... [KERNELS file...] [PUBLIC library...] [PRIVATE library...])
# defines the library ocellus::NAME. A kernel includes itself once for each instruction set, so a
# unity build leaves it alone.
function(ocellus_module name)
  cmake_parse_arguments(arg "" "" "SOURCES;KERNELS;PUBLIC;PRIVATE" ${ARGN})
  add_library(ocellus_${name} STATIC ${arg_SOURCES} ${arg_KERNELS})
  set_source_files_properties(${arg_KERNELS} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  add_library(ocellus::${name} ALIAS ocellus_${name})
  target_include_directories(ocellus_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_compile_features(ocellus_${name} PUBLIC cxx_std_20)
  target_link_libraries(ocellus_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  ocellus_warnings(ocellus_${name})
endfunction()

# ocellus_test(NAME SOURCES file... LIBRARIES library...) defines the test program NAME_test.
function(ocellus_test name)
  set(target ${name}_test)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${target} ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin UNITY_BUILD ON)
  # Its operator new must not be inlined.
  set_source_files_properties(${PROJECT_SOURCE_DIR}/tests/support/allocations.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  # Optimising the tests' own code any more would double the build time and gain nothing.
  target_compile_options(${target} PRIVATE $<IF:$<CONFIG:Release>,-O1,-O0>)
  ocellus_warnings(${target})
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST)
endfunction()
