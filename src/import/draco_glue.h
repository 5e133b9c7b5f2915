// Draco's decoder, for C.
#ifndef LK_IMPORT_DRACO_GLUE_H
#define LK_IMPORT_DRACO_GLUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lk_draco_mesh {
    void *geometry;
    uint32_t vertex_count, triangle_count; // a point cloud has no triangles
} lk_draco_mesh;

// False if the data is damaged, or memory runs out. Close the mesh either way.
bool lk_draco_open(const uint8_t *data, size_t size, lk_draco_mesh *mesh);
void lk_draco_close(lk_draco_mesh *mesh);

// 3 for each triangle.
void lk_draco_read_indices(const lk_draco_mesh *mesh, uint32_t *indices);

// Converts an attribute to one of glTF's component types. False if it is absent or does not suit.
bool lk_draco_read_attribute(const lk_draco_mesh *mesh, uint32_t id, uint32_t component_type,
                             uint32_t components, size_t stride, uint8_t *elements);

#ifdef __cplusplus
}
#endif

#endif
