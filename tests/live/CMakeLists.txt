# The Python tests preload this into the program.
add_library(fake_v4l2 SHARED fake_v4l2.cpp)
set_target_properties(fake_v4l2 PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(fake_v4l2 PRIVATE PkgConfig::codecs ${CMAKE_DL_LIBS})
target_compile_options(fake_v4l2 PRIVATE -O1 -U_FORTIFY_SOURCE)
ocellus_warnings(fake_v4l2)
# glibc 2.36 declares that poll only writes to its array.
target_compile_options(fake_v4l2 PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

ocellus_test(live
  SOURCES live_camera_test.cpp rig_test.cpp ../support/allocations.cpp
  LIBRARIES fake_v4l2 ocellus::io ocellus::sim)
target_link_options(live_test PRIVATE LINKER:--no-as-needed)

if(OCELLUS_GSTREAMER AND TARGET PkgConfig::gstreamer)
  # GStreamer finds a plugin's entry by the name of its file.
  add_library(gstfakecamera MODULE fake_libcamerasrc.cpp)
  set_target_properties(gstfakecamera PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/gstreamer)
  target_link_libraries(gstfakecamera PRIVATE PkgConfig::gstreamer)
  target_compile_options(gstfakecamera PRIVATE -O1)
  ocellus_warnings(gstfakecamera)
endif()
