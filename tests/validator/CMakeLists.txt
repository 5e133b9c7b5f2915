# Needs `npm install` in this folder, which `make test` runs.
add_test(NAME validator COMMAND ${LUXKILN_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_validator.py)
set_tests_properties(validator PROPERTIES ENVIRONMENT
                     "LUXKILN=${PROJECT_BINARY_DIR}/luxkiln;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests")
