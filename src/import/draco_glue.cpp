#include "import/draco_glue.h"

#include "import/constants.h"

#include <draco/compression/decode.h>

bool lk_draco_open(const uint8_t *data, size_t size, lk_draco_mesh *mesh) {
    *mesh = {};
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(data), size);
    try {
        auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
        if (!decoded.ok()) {
            return false;
        }
        draco::PointCloud *geometry = std::move(decoded).value().release();
        const auto *triangles = dynamic_cast<const draco::Mesh *>(geometry);
        *mesh = {geometry, geometry->num_points(), triangles ? triangles->num_faces() : 0};
        return true;
    } catch (const std::exception &) {
        return false;
    }
}

static const draco::PointCloud *geometry_of(const lk_draco_mesh *mesh) {
    return static_cast<const draco::PointCloud *>(mesh->geometry);
}

void lk_draco_close(lk_draco_mesh *mesh) {
    delete geometry_of(mesh);
    *mesh = {};
}

void lk_draco_read_indices(const lk_draco_mesh *mesh, uint32_t *indices) {
    const auto *triangles = static_cast<const draco::Mesh *>(geometry_of(mesh));
    for (draco::FaceIndex face(0); face < mesh->triangle_count; ++face) {
        for (draco::PointIndex corner : triangles->face(face)) {
            *indices++ = corner.value();
        }
    }
}

template <typename Component>
static bool convert(const draco::PointAttribute &attribute, uint32_t count, uint32_t components,
                    size_t stride, uint8_t *elements) {
    for (draco::PointIndex point(0); point < count; ++point, elements += stride) {
        draco::AttributeValueIndex value = attribute.mapped_index(point);
        if (value.value() >= attribute.size() ||
            !attribute.ConvertValue(value, static_cast<int8_t>(components),
                                    reinterpret_cast<Component *>(elements))) {
            return false;
        }
    }
    return true;
}

bool lk_draco_read_attribute(const lk_draco_mesh *mesh, uint32_t id, uint32_t component_type,
                             uint32_t components, size_t stride, uint8_t *elements) {
    const draco::PointAttribute *attribute = geometry_of(mesh)->GetAttributeByUniqueId(id);
    if (!attribute || attribute->num_components() != static_cast<int>(components)) {
        return false;
    }
    uint32_t count = mesh->vertex_count;
    switch (component_type) {
    case LK_GL_BYTE:
        return convert<int8_t>(*attribute, count, components, stride, elements);
    case LK_GL_UNSIGNED_BYTE:
        return convert<uint8_t>(*attribute, count, components, stride, elements);
    case LK_GL_SHORT:
        return convert<int16_t>(*attribute, count, components, stride, elements);
    case LK_GL_UNSIGNED_SHORT:
        return convert<uint16_t>(*attribute, count, components, stride, elements);
    case LK_GL_UNSIGNED_INT:
        return convert<uint32_t>(*attribute, count, components, stride, elements);
    default:
        return convert<float>(*attribute, count, components, stride, elements);
    }
}
