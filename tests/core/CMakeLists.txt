ocellus_test(image SOURCES image_test.cpp LIBRARIES ocellus::core)
