// Large files that an arena holds without reading them: they take memory only while they are used.
#ifndef LK_BASE_MAPPINGS_H
#define LK_BASE_MAPPINGS_H

#include "base/files.h"

// Maps a file of at least `least_size` bytes, and reads a smaller one. The contents must not be
// changed or released, and no zero byte follows them.
bool lk_map_file(lk_context *context, lk_arena *arena, const char *path, size_t least_size,
                 lk_bytes *contents);

bool lk_is_mapped(const lk_arena *arena, const uint8_t *data);

// Gives back the memory behind some bytes of a mapped file. They can still be read.
void lk_rest_mapped_bytes(lk_bytes bytes);

// Fails if one of the files has been written to since it was mapped. Its contents must then be
// left alone, as reading past a file's new end would end the process.
bool lk_check_mappings(lk_context *context, const lk_arena *arena);

// For memory.c.
void lk_move_mappings(lk_arena *into, lk_arena *from);
void lk_unmap_files(lk_arena *arena);

#endif
