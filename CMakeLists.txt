cmake_minimum_required(VERSION 3.20)
project(Luxkiln VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes
                    -ffp-contract=off -fno-math-errno -fno-trapping-math)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/")
add_library(luxkiln STATIC ${library_sources})
target_include_directories(luxkiln PUBLIC include src)
target_link_libraries(luxkiln PUBLIC OpenMP::OpenMP_C PNG::PNG JPEG::JPEG PkgConfig::JANSSON m)
include(cmake/formats.cmake)
include(cmake/devices.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
if(cli_sources)
  add_executable(luxkiln_cli ${cli_sources})
  set_target_properties(luxkiln_cli PROPERTIES OUTPUT_NAME luxkiln)
  target_link_libraries(luxkiln_cli PRIVATE luxkiln)
endif()

enable_testing()
add_subdirectory(tests)
