ocellus_test(lenses SOURCES lenses_test.cpp LIBRARIES ocellus::optics)
ocellus_test(board SOURCES board_calibration_test.cpp board_test.cpp LIBRARIES ocellus::optics)
