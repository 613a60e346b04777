ocellus_test(drive
  SOURCES go_to_pose_test.cpp kinematics_test.cpp trail_test.cpp
    network_test.cpp predictor_test.cpp response_test.cpp ../support/allocations.cpp
  LIBRARIES ocellus::drive)
set_source_files_properties(../support/allocations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The headers of embedded/ must compile as a microcontroller's toolchain would have them.
add_library(embedded_check OBJECT embedded_check.cpp)
target_link_libraries(embedded_check PRIVATE ocellus::embedded)
set_target_properties(embedded_check PROPERTIES CXX_STANDARD 11)
target_compile_options(embedded_check PRIVATE
  -fno-exceptions -fno-rtti -pedantic-errors -Werror=double-promotion)
ocellus_warnings(embedded_check)
