ocellus_test(mirrors
  SOURCES profiled_mirror_test.cpp
  LIBRARIES ocellus::optics)
