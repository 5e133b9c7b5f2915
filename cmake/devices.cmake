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
