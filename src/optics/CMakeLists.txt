ocellus_module(optics
  SOURCES
    camera.cpp
    free_form.cpp
    lenses.cpp
    optics.cpp
    parameters.cpp
    profiled_mirror.cpp
  PUBLIC ocellus::core)
