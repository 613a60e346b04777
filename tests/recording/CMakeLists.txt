ocellus_test(recording
  SOURCES recording_test.cpp
  LIBRARIES ocellus::io ocellus::sim PkgConfig::codecs)
target_compile_definitions(recording_test PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
