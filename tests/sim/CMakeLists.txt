ocellus_test(sim
  SOURCES render_test.cpp world_test.cpp
  LIBRARIES ocellus::sim)
