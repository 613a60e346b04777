# What `cmake --install` and `./dev package` deliver.
include(GNUInstallDirs)
install(TARGETS ocellus)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)

# The Arduino IDE wants one folder, named as the library is.
set(library ${PROJECT_BINARY_DIR}/package/Ocellus)
add_custom_target(arduino_zip
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${library}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/embedded ${library}
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/LICENSE ${library}
  COMMAND ${CMAKE_COMMAND} -E rm ${library}/CMakeLists.txt
  COMMAND ${CMAKE_COMMAND} -E chdir ${library}/..
    ${CMAKE_COMMAND} -E tar cf Ocellus-${PROJECT_VERSION}.zip --format=zip Ocellus)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Ocellus project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Robot vision that learns its colours from a few frames")
set(CPACK_PACKAGE_DESCRIPTION "Finds the ball and the goals through a mirror or a plain camera.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, python3-numpy")
include(CPack)
