find_package(PkgConfig REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg spng libexif)
find_path(STB_INCLUDE_DIR stb/stb_image.h REQUIRED)
find_package(TBB REQUIRED GLOBAL)
find_package(Threads REQUIRED GLOBAL)

ocellus_module(io
  SOURCES
    bmp.cpp child_process.cpp descriptor.cpp ffmpeg_log.cpp field_file.cpp files.cpp
    frame_source.cpp hints_file.cpp inputs.cpp jpeg.cpp orientation.cpp outputs.cpp picture.cpp
    png.cpp ppm.cpp profile_file.cpp raw.cpp thread_pool.cpp video.cpp video_file.cpp
    serial_body.cpp serial_port.cpp
  PUBLIC ocellus::formats
  PRIVATE PkgConfig::codecs TBB::tbb Threads::Threads)
target_include_directories(ocellus_io SYSTEM PRIVATE ${STB_INCLUDE_DIR})
