# Libraries for file formats.
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(OPENEXR REQUIRED IMPORTED_TARGET OpenEXR)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
target_link_libraries(luxkiln PUBLIC PkgConfig::STB PkgConfig::XXHASH PkgConfig::OPENEXR
                                     PkgConfig::ZSTD)
