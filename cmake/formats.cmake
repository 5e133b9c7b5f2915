# Libraries for file formats.
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(OPENEXR REQUIRED IMPORTED_TARGET OpenEXR)
find_package(ZLIB REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
target_link_libraries(luxkiln PUBLIC PkgConfig::STB PkgConfig::XXHASH PkgConfig::OPENEXR
                                     PkgConfig::ZSTD ZLIB::ZLIB)

pkg_check_modules(WEBP REQUIRED IMPORTED_TARGET libwebp)
pkg_check_modules(DRACO REQUIRED IMPORTED_TARGET draco)
find_package(meshoptimizer REQUIRED)
target_sources(luxkiln PRIVATE ${PROJECT_SOURCE_DIR}/src/import/draco_glue.cpp)
target_link_libraries(luxkiln PUBLIC PkgConfig::WEBP PkgConfig::DRACO meshoptimizer::meshoptimizer)
