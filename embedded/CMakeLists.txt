# What also runs on a microcontroller: C++11 headers with no heap and no exceptions.
add_library(ocellus_embedded INTERFACE)
add_library(ocellus::embedded ALIAS ocellus_embedded)
target_include_directories(ocellus_embedded INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/src)
