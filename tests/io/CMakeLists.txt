ocellus_test(io
  SOURCES frame_source_test.cpp picture_test.cpp saving_test.cpp
  LIBRARIES ocellus::io PkgConfig::codecs)
ocellus_test(thread_pool SOURCES thread_pool_test.cpp LIBRARIES ocellus::io)
