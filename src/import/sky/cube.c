#include "import/sky/cube.h"

#include <math.h>

// The directions of a face's middle, of its rows and of its columns.
static const struct {
    double middle[3], right[3], down[3];
} FRAMES[LK_FACE_COUNT] = {
    [LK_PLUS_X] = {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    [LK_MINUS_X] = {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    [LK_PLUS_Y] = {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
    [LK_MINUS_Y] = {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    [LK_PLUS_Z] = {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},
    [LK_MINUS_Z] = {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
};

// Ways to lay six faces out in one image.
static const struct {
    uint32_t columns, rows;
    uint32_t places[LK_FACE_COUNT][2]; // column and row
    int back_turns;                    // of -Z, in quarters
} NETS[] = {
    {4, 3, {{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}, 0},
    {3, 4, {{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {1, 3}}, 2},
    {6, 1, {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}}, 0},
    {1, 6, {{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}}, 0},
};

// `place` runs from -1 to 1 over the face.
static uint32_t texel_at(uint32_t side, double place) {
    uint32_t texel = (uint32_t)((place + 1) / 2 * side);
    return texel < side ? texel : side - 1;
}

static double along(const double axis[3], const double direction[3]) {
    return axis[0] * direction[0] + axis[1] * direction[1] + axis[2] * direction[2];
}

lk_cube_texel lk_cube_texel_towards(uint32_t side, const double direction[3]) {
    uint32_t axis = fabs(direction[1]) > fabs(direction[0]);
    axis = fabs(direction[2]) > fabs(direction[axis]) ? 2 : axis;
    uint32_t face = 2 * axis + (direction[axis] < 0);
    double depth = fabs(direction[axis]);
    return (lk_cube_texel){face, texel_at(side, along(FRAMES[face].right, direction) / depth),
                           texel_at(side, along(FRAMES[face].down, direction) / depth)};
}

lk_cube_face lk_cut_face(const lk_hdr_image *image, uint32_t side, uint32_t column, uint32_t row) {
    size_t corner = ((size_t)row * image->width + column) * side;
    return (lk_cube_face){&image->pixels[3 * corner], 3, 3 * (ptrdiff_t)image->width};
}

void lk_turn_face(lk_cube *cube, int face) {
    lk_cube_face old = cube->faces[face];
    cube->faces[face] =
        (lk_cube_face){old.corner + (cube->side - 1) * old.down, -old.down, old.right};
}

bool lk_fold_cube(const lk_hdr_image *image, lk_cube *cube) {
    for (size_t i = 0; i < LK_COUNT_OF(NETS); i++) {
        cube->side = image->width / NETS[i].columns;
        // Faces of one pixel are more likely a swatch of colours.
        if (cube->side < 2 || image->width % NETS[i].columns != 0 ||
            image->height != cube->side * NETS[i].rows) {
            continue;
        }
        for (int face = 0; face < LK_FACE_COUNT; face++) {
            const uint32_t *place = NETS[i].places[face];
            cube->faces[face] = lk_cut_face(image, cube->side, place[0], place[1]);
        }
        for (int turn = 0; turn < NETS[i].back_turns; turn++) {
            lk_turn_face(cube, LK_MINUS_Z);
        }
        return true;
    }
    return false;
}

// Past 1 or -1, a place is on the next face.
static const float *color_at(const lk_cube *cube, int face, double right, double down) {
    double direction[3];
    for (int axis = 0; axis < 3; axis++) {
        direction[axis] = FRAMES[face].middle[axis] + right * FRAMES[face].right[axis] +
                          down * FRAMES[face].down[axis];
    }
    return lk_cube_color(cube, lk_cube_texel_towards(cube->side, direction));
}

double lk_contrast_between(const float *first, const float *second) {
    double difference = 0, sum = 0;
    for (int channel = 0; channel < 3; channel++) {
        difference += fabsf(first[channel] - second[channel]);
        sum += first[channel] + second[channel];
    }
    return sum > 0 ? difference / sum : 0;
}

lk_border_contrast lk_measure_border(const lk_cube *cube, int face) {
    const double step = 2.0 / cube->side;
    // Enlarged and block-compressed images hardly change from one texel to the next.
    const double reaches[] = {1 - 4.5 * step, 1 - 0.5 * step, 1 + 0.1 * step};
    lk_border_contrast mean = {0};
    for (int edge = 0; edge < 4; edge++) {
        for (uint32_t i = 0; i < cube->side; i++) {
            double place = (i + 0.5) * step - 1;
            const float *colors[3];
            for (int ring = 0; ring < 3; ring++) {
                double reach = edge % 2 ? reaches[ring] : -reaches[ring];
                colors[ring] = edge < 2 ? color_at(cube, face, reach, place)
                                        : color_at(cube, face, place, reach);
            }
            mean.within += lk_contrast_between(colors[1], colors[0]) / (4.0 * cube->side);
            mean.across += lk_contrast_between(colors[1], colors[2]) / (4.0 * cube->side);
        }
    }
    return mean;
}
