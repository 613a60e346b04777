ocellus_test(serial SOURCES serial_test.cpp LIBRARIES ocellus::io ocellus::sim)
