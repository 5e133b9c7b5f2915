# Joins an OpenCL program and the headers that it includes into one array of C, so that the
# library needs no files at run time. A script, run with ROOT, PROGRAM and OUTPUT defined.
cmake_minimum_required(VERSION 3.20)

# Appends a file to `joined`, after the files that it includes. Each file is taken once.
function(join_file name)
  if(name IN_LIST taken)
    return()
  endif()
  list(APPEND taken ${name})
  file(READ ${ROOT}/${name} text)
  set(include_line "#include \"([^\"]+)\"")
  string(REGEX MATCHALL "${include_line}" includes "${text}")
  foreach(include IN LISTS includes)
    string(REGEX REPLACE "${include_line}" "\\1" included "${include}")
    join_file(${included})
  endforeach()
  string(REGEX REPLACE "${include_line}" "" text "${text}")
  set(joined "${joined}#line 1 \"${name}\"\n${text}" PARENT_SCOPE)
  set(taken ${taken} PARENT_SCOPE)
endfunction()

join_file(${PROGRAM})
string(HEX "${joined}" digits)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
file(WRITE ${OUTPUT} "const unsigned char lk_opencl_source[] = {${bytes}0};\n")
