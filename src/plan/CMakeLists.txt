ocellus_module(plan
  SOURCES dodger.cpp futures.cpp path_planner.cpp tangent_graph.cpp traffic.cpp
  PUBLIC ocellus::core
  PRIVATE ocellus::embedded)
# With no errno to set and no traps to keep, the loops over futures become vector code.
target_compile_options(ocellus_plan PRIVATE -fno-math-errno -fno-trapping-math)
