cmake_minimum_required(VERSION 3.20)
project(Luxkiln VERSION 0.1.0 LANGUAGES C CXX)

option(BUILD_SHARED_LIBS "Build libluxkiln as a shared library" OFF)
option(BUILD_TESTING "Build the tests, which need cmocka" ON)
option(LUXKILN_SANITIZE "Stop at the first fault that ASan or UBSan finds" OFF)
option(LUXKILN_FUZZ "Build the fuzzers, which need Clang and LUXKILN_SANITIZE" OFF)
option(LUXKILN_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED)
find_package(Threads REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>
                    -ffp-contract=off -fno-math-errno -fno-trapping-math)
if(LUXKILN_WERROR)
  add_compile_options(-Werror)
endif()
if(LUXKILN_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
endif()

# Programs that link the library see include/ alone.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/")
add_library(luxkiln ${library_sources})
target_include_directories(luxkiln PUBLIC include PRIVATE src)
target_link_libraries(luxkiln PUBLIC OpenMP::OpenMP_C Threads::Threads PNG::PNG JPEG::JPEG
                                     PkgConfig::JANSSON m)
include(cmake/formats.cmake)
include(cmake/models.cmake)
include(cmake/devices.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(luxkiln_cli ${cli_sources})
set_target_properties(luxkiln_cli PROPERTIES OUTPUT_NAME luxkiln)
target_link_libraries(luxkiln_cli PRIVATE luxkiln)

file(GLOB courtyard_sources CONFIGURE_DEPENDS examples/courtyard/*.c)
add_executable(courtyard ${courtyard_sources})
target_link_libraries(courtyard PRIVATE luxkiln m)

if(LUXKILN_FUZZ)
  add_subdirectory(fuzz)
endif()

# A project that adds this one as a subdirectory gets none of its tests, and so needs no cmocka.
if(BUILD_TESTING AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  enable_testing()
  add_subdirectory(tests)
endif()
