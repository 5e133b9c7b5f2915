#include "world/materials.h"

#include "scene/srgb.h"

static bool join_images(lk_context *context, const lk_scene_data *scene, lk_world *world,
                        uint32_t *first_pixels) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < scene->image_count; i++) {
        first_pixels[i] = (uint32_t)total;
        total += (uint64_t)scene->images[i].width * scene->images[i].height;
    }
    if (total > UINT32_MAX) {
        return lk_fail(context, LK_ERROR_INPUT, "the textures have %.0f pixels; the limit is %u",
                       (double)total, UINT32_MAX);
    }
    world->texture_pixel_count = (uint32_t)total;
    world->texture_pixels = LK_NEW(context, &world->arena, uint32_t, total);
    for (uint32_t i = 0; world->texture_pixels && i < scene->image_count; i++) {
        const lk_scene_image *image = &scene->images[i];
        for (size_t pixel = 0; pixel < (size_t)image->width * image->height; pixel++) {
            const uint8_t *rgba = &image->pixels[4 * pixel];
            world->texture_pixels[first_pixels[i] + pixel] = rgba[0] | (uint32_t)rgba[1] << 8 |
                                                             (uint32_t)rgba[2] << 16 |
                                                             (uint32_t)rgba[3] << 24;
        }
    }
    return world->texture_pixels != NULL;
}

static lk_texture flatten_texture(const lk_scene_data *scene, lk_scene_texture source,
                                  const uint32_t *first_pixels) {
    if (source.image < 0) {
        return (lk_texture){0};
    }
    const lk_scene_image *image = &scene->images[source.image];
    lk_texture texture = {first_pixels[source.image], image->width, image->height, 0};
    texture.flags |= source.wrap_u == LK_SCENE_CLAMP ? LK_TEXTURE_CLAMP_U : 0;
    texture.flags |= source.wrap_v == LK_SCENE_CLAMP ? LK_TEXTURE_CLAMP_V : 0;
    texture.flags |= source.wrap_u == LK_SCENE_MIRROR ? LK_TEXTURE_MIRROR_U : 0;
    texture.flags |= source.wrap_v == LK_SCENE_MIRROR ? LK_TEXTURE_MIRROR_V : 0;
    texture.flags |= source.nearest ? LK_TEXTURE_NEAREST : 0;
    return texture;
}

static lk_material flatten_material(const lk_scene_data *scene, const lk_scene_material *source,
                                    const uint32_t *first_pixels) {
    const float *base = source->base_color;
    lk_material material = {
        .base_color = {lk_clamp(base[0], 0, 1), lk_clamp(base[1], 0, 1), lk_clamp(base[2], 0, 1)},
        .alpha = lk_clamp(base[3], 0, 1),
        .emission = {source->emission[0], source->emission[1], source->emission[2]},
        .alpha_cutoff = source->alpha_cutoff,
        .transmission = lk_clamp(source->transmission, 0, 1),
        .base_texture = flatten_texture(scene, source->base_texture, first_pixels),
        .emission_texture = flatten_texture(scene, source->emission_texture, first_pixels),
    };
    if (source->has_transmission_texture) {
        material.transmission_texture =
            flatten_texture(scene, source->transmission_texture, first_pixels);
    }
    material.flags |= source->double_sided ? LK_MATERIAL_DOUBLE_SIDED : 0;
    material.flags |= source->alpha_mode == LK_SCENE_MASK ? LK_MATERIAL_MASKED : 0;
    material.flags |=
        source->alpha_mode == LK_SCENE_BLEND ? LK_MATERIAL_BLENDED | LK_MATERIAL_SHEER : 0;
    material.flags |= material.transmission > 0 ? LK_MATERIAL_SHEER : 0;
    material.flags |= lk_largest(material.emission) > 0 ? LK_MATERIAL_EMISSIVE : 0;
    return material;
}

static void apply_overrides(const lk_scene_material *source, lk_material *material) {
    if (source->has_albedo) {
        material->albedo = lk_vec(source->albedo[0], source->albedo[1], source->albedo[2]);
        material->flags |= LK_MATERIAL_OWN_ALBEDO;
    }
    if (source->has_opacity) {
        uint32_t blended = LK_MATERIAL_BLENDED | LK_MATERIAL_SHEER;
        material->alpha = source->opacity;
        material->transmission = 0;
        material->flags &= ~(blended | LK_MATERIAL_MASKED);
        material->flags |= LK_MATERIAL_EVEN_ALPHA | (source->opacity < 1 ? blended : 0);
    }
}

bool lk_flatten_materials(lk_context *context, const lk_scene_data *scene, lk_world_use use,
                          lk_world *world) {
    uint32_t *first_pixels = LK_NEW(context, &world->arena, uint32_t, scene->image_count);
    world->material_count = 2 * scene->material_count;
    world->materials = LK_NEW(context, &world->arena, lk_material, world->material_count);
    world->srgb_to_linear = LK_NEW(context, &world->arena, float, 256);
    if (lk_failed(context) ||
        (use != LK_WORLD_TO_SEARCH && !join_images(context, scene, world, first_pixels))) {
        return false;
    }
    for (uint32_t i = 0; i < scene->material_count; i++) {
        world->materials[i] = flatten_material(scene, &scene->materials[i], first_pixels);
        if (use != LK_WORLD_TO_SEE) {
            apply_overrides(&scene->materials[i], &world->materials[i]);
        }
        lk_material *black = &world->materials[scene->material_count + i];
        *black = world->materials[i];
        black->flags = (black->flags & ~LK_MATERIAL_EMISSIVE) | LK_MATERIAL_BLACK;
    }
    for (int code = 0; code < 256; code++) {
        world->srgb_to_linear[code] = lk_linear_from_srgb(code / 255.0);
    }
    return true;
}

bool lk_start_painter(lk_context *context, lk_arena *scratch, const lk_scene_data *scene,
                      lk_world *world, lk_painter *painter) {
    *painter = (lk_painter){.context = context, .scene = scene, .world = world};
    painter->first_primitives = LK_NEW(context, scratch, size_t, scene->mesh_count);
    size_t count = 0;
    for (uint32_t i = 0; painter->first_primitives && i < scene->mesh_count; i++) {
        painter->first_primitives[i] = count;
        count += scene->meshes[i].primitive_count;
    }
    painter->first_paints = lk_allocate(context, scratch, count, sizeof *painter->first_paints);
    if (lk_failed(context)) {
        return false;
    }
    memset(painter->first_paints, 0xff, count * sizeof *painter->first_paints);
    return true;
}

static lk_vec2 uv_or_zero(const float *uvs, size_t vertex) {
    return uvs ? (lk_vec2){uvs[2 * vertex], uvs[2 * vertex + 1]} : (lk_vec2){0, 0};
}

static lk_paint paint_triangle(const lk_scene_primitive *primitive, size_t triangle,
                               bool mirrored) {
    lk_paint paint;
    for (int corner = 0; corner < 3; corner++) {
        size_t vertex = primitive->indices[3 * triangle + lk_corner(corner, mirrored)];
        paint.base_uvs[corner] = uv_or_zero(primitive->base_uvs, vertex);
        paint.emission_uvs[corner] = uv_or_zero(primitive->emission_uvs, vertex);
        for (size_t channel = 0; channel < 4; channel++) {
            float value = primitive->colors ? primitive->colors[4 * vertex + channel] : 1;
            paint.colors[corner][channel] = (uint16_t)lroundf(lk_clamp(value, 0, 1) * 65535);
        }
    }
    return paint;
}

bool lk_paint_primitive(lk_painter *painter, uint32_t mesh, uint32_t primitive, bool mirrored,
                        uint32_t *first_paint) {
    lk_world *world = painter->world;
    const lk_scene_primitive *source = &painter->scene->meshes[mesh].primitives[primitive];
    const lk_material *material = &world->materials[source->material];
    uint32_t *known = &painter->first_paints[painter->first_primitives[mesh] + primitive][mirrored];
    bool needed = source->colors || material->base_texture.width ||
                  material->emission_texture.width || material->transmission_texture.width;
    if (needed && *known == LK_NONE) {
        size_t count = (size_t)world->paint_count + source->triangle_count;
        if (count > painter->capacity) {
            painter->capacity = 2 * count;
            world->paints = lk_resize(painter->context, &world->arena, world->paints,
                                      painter->capacity, sizeof(lk_paint));
            if (!world->paints) {
                return false;
            }
        }
        *known = world->paint_count;
        for (size_t triangle = 0; triangle < source->triangle_count; triangle++) {
            world->paints[world->paint_count++] = paint_triangle(source, triangle, mirrored);
        }
    }
    *first_paint = *known;
    return true;
}
