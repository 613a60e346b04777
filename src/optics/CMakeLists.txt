ocellus_module(optics
  SOURCES
    camera.cpp
    free_form.cpp
    optics.cpp
    profiled_mirror.cpp
  PUBLIC ocellus::core)
