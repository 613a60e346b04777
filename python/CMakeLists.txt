find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module GLOBAL)
find_package(pybind11 REQUIRED)

# The package is assembled in the build folder, so that PYTHONPATH=build/python is enough.
set(package ${PROJECT_BINARY_DIR}/python/ocellus)
set(files __init__.py _core.pyi picamera.py py.typed)
foreach(file ${files})
  configure_file(ocellus/${file} ${package}/${file} COPYONLY)
endforeach()

Python_add_library(ocellus_python MODULE WITH_SOABI
  src/array_layout.cpp src/cameras.cpp src/dewarper.cpp src/lights.cpp src/module.cpp
  src/drive.cpp src/pilot.cpp src/plan.cpp src/vision.cpp)
set_target_properties(ocellus_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(ocellus_python PRIVATE ocellus::dewarp ocellus::io pybind11::headers)
target_compile_definitions(ocellus_python PRIVATE OCELLUS_VERSION="${PROJECT_VERSION}")
# Only glue lives here, and optimising pybind11 fully would slow the build.
target_compile_options(ocellus_python PRIVATE -O1)
ocellus_warnings(ocellus_python)

function(install_package destination)
  list(TRANSFORM files PREPEND ocellus/)
  install(TARGETS ocellus_python DESTINATION ${destination} ${ARGN})
  install(FILES ${files} DESTINATION ${destination} ${ARGN})
endfunction()
install_package(lib/python3/dist-packages/ocellus)

# `./dev package` installs this component beside the wheel's metadata, and packs the two.
install_package(ocellus COMPONENT wheel EXCLUDE_FROM_ALL)
set(tag cp${Python_VERSION_MAJOR}${Python_VERSION_MINOR})
set(wheel_tag ${tag}-${tag}-linux_${CMAKE_SYSTEM_PROCESSOR})
foreach(file METADATA WHEEL)
  configure_file(wheel/${file}.in wheel/ocellus-${PROJECT_VERSION}.dist-info/${file} @ONLY)
endforeach()
configure_file(../LICENSE wheel/ocellus-${PROJECT_VERSION}.dist-info/LICENSE COPYONLY)
