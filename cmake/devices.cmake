# Embree and OpenCL.
find_package(embree 4 QUIET)
if(NOT embree_FOUND)
  find_package(embree 3.13 REQUIRED)
endif()
target_link_libraries(luxkiln PUBLIC embree)
target_compile_definitions(luxkiln PRIVATE LK_EMBREE_VERSION=${embree_VERSION_MAJOR})

# The CPU's kernels are compiled a second time, for processors with AVX2.
set(kernel_set ${PROJECT_SOURCE_DIR}/src/device/cpu/kernel_set.c)
set_source_files_properties(${kernel_set} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_library(avx2_kernels OBJECT ${kernel_set})
  target_include_directories(avx2_kernels PRIVATE include src)
  target_link_libraries(avx2_kernels PRIVATE embree)
  target_compile_options(avx2_kernels PRIVATE -mavx2)
  target_compile_definitions(avx2_kernels PRIVATE LK_KERNEL_SET=lk_avx2_kernels
                                                  LK_EMBREE_VERSION=${embree_VERSION_MAJOR})
  target_sources(luxkiln PRIVATE $<TARGET_OBJECTS:avx2_kernels>)
  target_compile_definitions(luxkiln PRIVATE LK_HAS_AVX2_KERNELS)
endif()

find_package(OpenCL 1.2 REQUIRED)
target_link_libraries(luxkiln PUBLIC OpenCL::OpenCL)

file(GLOB_RECURSE program_files CONFIGURE_DEPENDS src/kernel/*.h src/device/*.h src/device/*.cl)
set(embedded_program ${PROJECT_BINARY_DIR}/opencl_source.c)
add_custom_command(
  OUTPUT ${embedded_program}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/src -DPROGRAM=device/opencl/program.cl
          -DOUTPUT=${embedded_program} -P ${CMAKE_CURRENT_LIST_DIR}/embed_program.cmake
  DEPENDS ${program_files} ${CMAKE_CURRENT_LIST_DIR}/embed_program.cmake
  COMMENT "Embedding the OpenCL program"
  VERBATIM)
target_sources(luxkiln PRIVATE ${embedded_program})

# Times a device's tracer. It is built only on request.
add_executable(traversal EXCLUDE_FROM_ALL bench/traversal.c)
target_include_directories(traversal PRIVATE src)
target_link_libraries(traversal PRIVATE luxkiln)
