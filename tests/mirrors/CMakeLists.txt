ocellus_test(mirrors
  SOURCES mirror_design_test.cpp profiled_mirror_test.cpp
  LIBRARIES ocellus::robot)
