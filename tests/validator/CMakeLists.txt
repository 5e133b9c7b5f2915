# These need `npm install` in this folder, which `make test` runs.
foreach(name validator compression)
  add_test(NAME ${name} COMMAND ${LUXKILN_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
                       "LUXKILN=${PROJECT_BINARY_DIR}/luxkiln;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests")
endforeach()
