ocellus_module(optics
  SOURCES
    camera.cpp
    free_form.cpp
    optics.cpp
  PUBLIC ocellus::core)
