ocellus_module(plan
  SOURCES path_planner.cpp tangent_graph.cpp traffic.cpp
  PUBLIC ocellus::core
  PRIVATE ocellus::embedded)
# Without errno to set, square roots are single instructions.
target_compile_options(ocellus_plan PRIVATE -fno-math-errno)
