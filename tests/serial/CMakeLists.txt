ocellus_test(serial SOURCES serial_test.cpp LIBRARIES ocellus::io ocellus::sim)

# The Python tests decode with it.
add_executable(read_packets read_packets.cpp)
target_link_libraries(read_packets PRIVATE ocellus::embedded)
ocellus_warnings(read_packets)
