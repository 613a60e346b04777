ocellus_test(lenses SOURCES lenses_test.cpp LIBRARIES ocellus::optics)
