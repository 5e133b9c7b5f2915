# Libraries for model formats other than glTF.
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp>=5.2)
target_link_libraries(luxkiln PUBLIC PkgConfig::ASSIMP)
