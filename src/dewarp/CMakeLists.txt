ocellus_module(dewarp
  SOURCES dewarper.cpp framing.cpp kernel.cpp tiles.cpp views.cpp
  PUBLIC ocellus::robot
  PRIVATE hwy::hwy)
target_include_directories(ocellus_dewarp PRIVATE .)

# The kernel is vectorised by hand; the compiler's own attempts slow it down.
set_source_files_properties(kernel.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
