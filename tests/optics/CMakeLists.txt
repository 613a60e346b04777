ocellus_test(lenses SOURCES lenses_test.cpp LIBRARIES ocellus::optics)
ocellus_test(board
  SOURCES board_calibration_test.cpp board_test.cpp given_corners_test.cpp
  LIBRARIES ocellus::optics)
target_compile_definitions(board_test PRIVATE SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")
