# SSL packets. Their code is generated here, as it must match the installed library.
find_package(Protobuf REQUIRED GLOBAL)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/ssl/wire.pb.cc ${generated}/ssl/wire.pb.h
  COMMAND protobuf::protoc --cpp_out=${generated} -I ${CMAKE_CURRENT_SOURCE_DIR} ssl/wire.proto
  DEPENDS ssl/wire.proto)
add_custom_target(generated_code DEPENDS ${generated}/ssl/wire.pb.h)

add_library(ocellus_wire STATIC ${generated}/ssl/wire.pb.cc)
add_dependencies(ocellus_wire generated_code)
target_include_directories(ocellus_wire SYSTEM PUBLIC ${generated})
target_link_libraries(ocellus_wire PUBLIC protobuf::libprotobuf-lite)
target_compile_options(ocellus_wire PRIVATE -O1)
set_target_properties(ocellus_wire PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

target_sources(ocellus_formats PRIVATE ssl/geometry.cpp ssl/log.cpp ssl/packet_json.cpp ssl/packets.cpp)
target_link_libraries(ocellus_formats PRIVATE ocellus_wire)
