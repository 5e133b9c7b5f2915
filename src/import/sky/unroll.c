// From a cube map to a panorama. Each pixel is the mean of a grid of point samples, which keeps an
// even sky even. But a sun of a few texels would then be as strong as the samples that chance to
// meet it, so what stands far above the mean is shared out exactly among those samples.
#include "import/sky/cube.h"

#include "import/codecs.h"

#include <math.h>

enum {
    MOST_CELLS = 512, // along a face
    LEAST_HEIGHT = 128,
    // Along each side of a pixel. With two rows for each cell of a face, no cell is missed.
    SAMPLES = 3,
};

static const double CEILING_OVER_MEAN = 8;

// A square of texels. Those that are left over belong to a face's last cells.
typedef struct cell {
    float color[3];
    float solid_angle;
    float sampled; // the solid angle of the samples that met it
} cell;

typedef struct unroller {
    const lk_cube *cube;
    uint32_t cell_count; // along a face
    uint32_t *cell_of;   // for each column or row of texels
    cell *cells;
    double (*headings)[2]; // the cube's X and Z, for each column of samples
    lk_hdr_image *panorama;
} unroller;

static cell *cell_at(const unroller *u, lk_cube_texel texel) {
    size_t row = (size_t)texel.face * u->cell_count + u->cell_of[texel.y];
    return &u->cells[row * u->cell_count + u->cell_of[texel.x]];
}

// Of the rectangle from a face's middle to the top left corner of a texel, with a sign.
static double solid_angle_up_to(uint32_t side, uint32_t column, uint32_t row) {
    double x = 2.0 * column / side - 1, y = 2.0 * row / side - 1;
    return atan(x * y / sqrt(1 + x * x + y * y));
}

// Gives each cell its light, which is its colour × its solid angle. `above` is for a row of
// corners.
static void add_up_texels(const unroller *u, double *above) {
    uint32_t side = u->cube->side;
    for (uint32_t x = 0; x < side; x++) {
        above[x] = solid_angle_up_to(side, x + 1, 0) - solid_angle_up_to(side, x, 0);
    }
    for (uint32_t y = 0; y < side; y++) {
        double left = solid_angle_up_to(side, 0, y + 1);
        for (uint32_t x = 0; x < side; x++) {
            double right = solid_angle_up_to(side, x + 1, y + 1);
            float solid_angle = (float)(right - left - above[x]);
            above[x] = right - left;
            left = right;
            for (lk_cube_texel texel = {0, x, y}; texel.face < LK_FACE_COUNT; texel.face++) {
                cell *c = cell_at(u, texel);
                c->solid_angle += solid_angle;
                for (int channel = 0; channel < 3; channel++) {
                    c->color[channel] += solid_angle * lk_cube_color(u->cube, texel)[channel];
                }
            }
        }
    }
}

// Of one pixel in a row of an image, or of one sample in a row of those.
static double solid_angle_in(uint32_t row, uint32_t rows) {
    return (cos(M_PI * row / rows) - cos(M_PI * (row + 1) / rows)) * M_PI / rows;
}

// The first time only tallies the samples, and the second paints the panorama.
static void visit_samples(const unroller *u, bool paints) {
    const lk_hdr_image *panorama = u->panorama;
    uint32_t rows = SAMPLES * panorama->height;
    for (uint32_t row = 0; row < rows; row++) {
        double ring = sin(M_PI * (row + 0.5) / rows), up = cos(M_PI * (row + 0.5) / rows);
        double solid_angle = solid_angle_in(row, rows);
        float share = (float)(solid_angle / solid_angle_in(row / SAMPLES, panorama->height));
        float *pixels = &panorama->pixels[3 * (size_t)(row / SAMPLES) * panorama->width];
        for (uint32_t column = 0; column < 2 * rows; column++) {
            double direction[3] = {ring * u->headings[column][0], up,
                                   ring * u->headings[column][1]};
            cell *c = cell_at(u, lk_cube_texel_towards(u->cube->side, direction));
            if (!paints) {
                c->sampled += (float)solid_angle;
                continue;
            }
            for (int channel = 0; channel < 3; channel++) {
                pixels[3 * (column / SAMPLES) + channel] += share * c->color[channel];
            }
        }
    }
}

// Turns each cell's light into the colour that its samples are to bring.
static void settle_colors(cell *cells, size_t count) {
    for (int channel = 0; channel < 3; channel++) {
        double total = 0;
        for (size_t i = 0; i < count; i++) {
            total += cells[i].color[channel];
        }
        double ceiling = CEILING_OVER_MEAN * total / (4 * M_PI);
        for (cell *c = cells; c < cells + count; c++) {
            double color = c->color[channel] / c->solid_angle;
            if (color > ceiling) {
                color = ceiling + (color - ceiling) * c->solid_angle / c->sampled;
            }
            c->color[channel] = (float)color;
        }
    }
}

static bool unroll(lk_context *context, lk_arena *scratch, unroller *u, uint32_t texels_per_cell) {
    uint32_t side = u->cube->side, columns = SAMPLES * u->panorama->width;
    size_t count = (size_t)LK_FACE_COUNT * u->cell_count * u->cell_count;
    u->cells = LK_NEW(context, scratch, cell, count);
    u->cell_of = LK_NEW(context, scratch, uint32_t, side);
    u->headings = lk_allocate(context, scratch, columns, sizeof *u->headings);
    double *corners = LK_NEW(context, scratch, double, side);
    if (!u->cells || !u->cell_of || !u->headings || !corners) {
        return false;
    }
    for (uint32_t i = 0; i < side; i++) {
        uint32_t own = i / texels_per_cell;
        u->cell_of[i] = own < u->cell_count ? own : u->cell_count - 1;
    }
    for (uint32_t i = 0; i < columns; i++) {
        double azimuth = 2 * M_PI * ((i + 0.5) / columns - 0.5);
        u->headings[i][0] = -cos(azimuth);
        u->headings[i][1] = sin(azimuth);
    }
    add_up_texels(u, corners);
    visit_samples(u, false);
    settle_colors(u->cells, count);
    visit_samples(u, true);
    return true;
}

bool lk_unroll_cube(lk_context *context, lk_arena *arena, const lk_cube *cube,
                    lk_hdr_image *panorama) {
    uint32_t texels_per_cell = (cube->side + MOST_CELLS - 1) / MOST_CELLS;
    unroller u = {.cube = cube, .cell_count = cube->side / texels_per_cell, .panorama = panorama};
    uint32_t height = 2 * u.cell_count > LEAST_HEIGHT ? 2 * u.cell_count : LEAST_HEIGHT;
    lk_arena scratch = {0};
    bool done = lk_allocate_hdr_image(context, arena, 2 * height, height, panorama) &&
                unroll(context, &scratch, &u, texels_per_cell);
    lk_arena_free(&scratch);
    return done;
}
