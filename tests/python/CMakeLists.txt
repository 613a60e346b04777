if(OCELLUS_PYTHON)
  add_test(NAME python COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR})
  # It is the longest, so it starts first.
  set_tests_properties(python PROPERTIES COST 1000 ENVIRONMENT_MODIFICATION
    "PYTHONPATH=set:${PROJECT_BINARY_DIR}/python;PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin;PATH=path_list_append:${PROJECT_SOURCE_DIR}/.env/bin")
endif()
