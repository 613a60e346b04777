ocellus_module(optics
  SOURCES
    camera.cpp
    free_form.cpp
    lenses.cpp
    optics.cpp
    profiled_mirror.cpp
  PUBLIC ocellus::core)
