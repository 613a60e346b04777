# To fuzz, configure with clang++ and
#   -DOCELLUS_TESTS=ON -DOCELLUS_FUZZ=ON -DCMAKE_CXX_FLAGS=-fsanitize=fuzzer-no-link,address,undefined
# then build the target `fuzzers`. Otherwise they are only compiled, so that they do not rot.
# The files in ../formats/samples, two-lights.json among them, are the corpus to start from.
option(OCELLUS_FUZZ "Link the fuzzers with libFuzzer" OFF)

add_custom_target(fuzzers)
foreach(name camera_file color_file drive_log field hints packet picture pixels plan_scene profile recording
    source_text ssl_log)
  if(OCELLUS_FUZZ)
    add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name}_fuzzer OBJECT ${name}_fuzzer.cpp)
  endif()
  target_link_libraries(${name}_fuzzer PRIVATE ocellus::io)
  target_include_directories(${name}_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/src)
  ocellus_warnings(${name}_fuzzer)
  add_dependencies(fuzzers ${name}_fuzzer)
endforeach()
