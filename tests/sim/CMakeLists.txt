ocellus_test(sim
  SOURCES home_made_test.cpp render_test.cpp scenario_test.cpp simulator_test.cpp world_test.cpp
  LIBRARIES ocellus::sim hwy::hwy)
