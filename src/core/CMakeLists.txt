find_package(tl-expected REQUIRED GLOBAL)
find_package(fmt REQUIRED GLOBAL)
find_package(Eigen3 3.4 REQUIRED GLOBAL)

ocellus_module(core
  SOURCES executor.cpp image.cpp least_squares.cpp
  PUBLIC tl::expected fmt::fmt
  PRIVATE Eigen3::Eigen)
