find_package(tl-expected REQUIRED GLOBAL)
find_package(fmt REQUIRED GLOBAL)

ocellus_module(core
  SOURCES executor.cpp image.cpp
  PUBLIC tl::expected fmt::fmt)
