ocellus_test(segment
  SOURCES blobs_test.cpp segmenter_test.cpp signature_test.cpp ../support/allocations.cpp
  LIBRARIES ocellus::color hwy::hwy)
target_include_directories(segment_test PRIVATE ${PROJECT_SOURCE_DIR}/src/color)

ocellus_test(palette SOURCES density_test.cpp light_test.cpp palette_test.cpp LIBRARIES ocellus::color)
