find_package(PkgConfig REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg spng libexif libzstd)
find_path(STB_INCLUDE_DIR stb/stb_image.h REQUIRED)
find_package(TBB REQUIRED GLOBAL)
find_package(Threads REQUIRED GLOBAL)

ocellus_module(io
  SOURCES
    bmp.cpp child_process.cpp descriptor.cpp ffmpeg_log.cpp drive_log_file.cpp field_file.cpp files.cpp
    frame_source.cpp hints_file.cpp inputs.cpp jpeg.cpp orientation.cpp outputs.cpp picture.cpp
    png.cpp ppm.cpp profile_file.cpp raw.cpp thread_pool.cpp video.cpp video_file.cpp
    linked_body.cpp serial_body.cpp serial_port.cpp
    recording/mcap_reader.cpp recording/mcap_writer.cpp recording/recorder.cpp
    recording/recording.cpp recording/replay.cpp recording/work_gate.cpp
  PUBLIC ocellus::formats
  PRIVATE PkgConfig::codecs TBB::tbb Threads::Threads)
target_include_directories(ocellus_io SYSTEM PRIVATE ${STB_INCLUDE_DIR})

target_sources(ocellus_io PRIVATE
  live/camera_feed.cpp live/live_camera.cpp live/v4l2_controls.cpp live/v4l2_stream.cpp)
option(OCELLUS_GSTREAMER "Read gst: sources, if GStreamer's headers are installed" ON)
if(OCELLUS_GSTREAMER)
  pkg_check_modules(gstreamer QUIET IMPORTED_TARGET GLOBAL gstreamer-app-1.0 gstreamer-video-1.0)
endif()
if(OCELLUS_GSTREAMER AND gstreamer_FOUND)
  # Only the headers: the libraries are loaded when a pipeline is opened.
  target_sources(ocellus_io PRIVATE live/gstreamer_controls.cpp live/gstreamer_stream.cpp)
  target_include_directories(ocellus_io SYSTEM PRIVATE ${gstreamer_INCLUDE_DIRS})
  target_link_libraries(ocellus_io PRIVATE ${CMAKE_DL_LIBS})
else()
  target_sources(ocellus_io PRIVATE live/no_gstreamer.cpp)
endif()

find_package(ZLIB REQUIRED GLOBAL)
target_sources(ocellus_io PRIVATE ssl_body.cpp ssl_log_file.cpp udp.cpp)
target_link_libraries(ocellus_io PRIVATE ZLIB::ZLIB)
