pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Debian's own Python is the one that sees its numpy and OpenImageIO packages.
set(LUXKILN_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with numpy and OpenImageIO")

# Each test_*.c is one cmocka program. The files in support/ serve them all.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC luxkiln PkgConfig::CMOCKA)

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})

  # The closed-form cases run again through OpenCL. Without a GPU, that device is PoCL.
  if(name MATCHES "^test_cases")
    add_test(NAME ${name}_opencl COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT LUXKILN_DEVICE=cpu)
    set_tests_properties(${name}_opencl PROPERTIES ENVIRONMENT LUXKILN_DEVICE=opencl:0)
  endif()
endforeach()

# Each test_*.py is a script that tries the program from outside.
set(program ${PROJECT_BINARY_DIR}/luxkiln)
file(GLOB test_scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${test_scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME ${name}_py COMMAND ${LUXKILN_PYTHON} -B ${script})
  set_tests_properties(${name}_py PROPERTIES ENVIRONMENT LUXKILN=${program})
endforeach()

add_subdirectory(validator)

add_test(NAME shared_cases
         COMMAND ${PROJECT_SOURCE_DIR}/scripts/shared_cases.sh ${LUXKILN_PYTHON} ${program})
set_tests_properties(shared_cases PROPERTIES SKIP_RETURN_CODE 77)
