ocellus_test(vision
  SOURCES floor_gauge_test.cpp floor_outline_test.cpp lines_test.cpp localiser_test.cpp
          object_finder_test.cpp patch_test.cpp pose_filter_test.cpp ridges_test.cpp slivers_test.cpp tracker_test.cpp
  LIBRARIES ocellus::vision)
