ocellus_test(image SOURCES image_test.cpp least_squares_test.cpp LIBRARIES ocellus::core)
