// Quaternions from matrices after Shepperd 1978. Shear is split off by the one-sided Jacobi
// singular value decomposition of Hestenes 1958.
#include "import/transform.h"

#include <math.h>
#include <string.h>

// Axes whose cosine is below this count as perpendicular: matrices in floats are no more exact.
#define SHEAR_TOLERANCE 1e-6
// Axes that span a smaller volume than this, at unit length, count as flat.
#define FLAT_VOLUME 1e-9

enum {
    MAX_JACOBI_SWEEPS = 30,
};

typedef struct basis {
    double axes[3][3];
} basis;

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double result[3]) {
    for (int i = 0; i < 3; i++) {
        result[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    }
}

// Returns the former length, or 0 if the vector has no direction.
static double normalize(double *vector, int size) {
    double length = 0;
    for (int i = 0; i < size; i++) {
        length = hypot(length, vector[i]);
    }
    if (!isnormal(length)) {
        return 0;
    }
    for (int i = 0; i < size; i++) {
        vector[i] /= length;
    }
    return length;
}

bool lk_affine_from_pose(const lk_pose *pose, lk_affine *affine) {
    double unit[4];
    memcpy(unit, pose->rotation, sizeof unit);
    if (normalize(unit, 4) == 0) {
        return false;
    }
    double x = unit[0], y = unit[1], z = unit[2], w = unit[3];
    double rotation[3][3] = {
        {1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)},
        {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)},
        {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)},
    };
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            affine->rows[row][column] = rotation[row][column] * pose->scale[column];
        }
        affine->rows[row][3] = pose->translation[row];
    }
    return true;
}

bool lk_affine_from_columns(const double columns[16], lk_affine *affine) {
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 3; row++) {
            affine->rows[row][column] = columns[4 * column + row];
        }
        if (!(fabs(columns[4 * column + 3] - (column == 3)) < 1e-4)) {
            return false;
        }
    }
    return true;
}

lk_affine lk_affine_product(const lk_affine *outer, const lk_affine *inner) {
    lk_affine product = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            for (int i = 0; i < 3; i++) {
                product.rows[row][column] += outer->rows[row][i] * inner->rows[i][column];
            }
        }
        product.rows[row][3] += outer->rows[row][3];
    }
    return product;
}

bool lk_affine_axis(const lk_affine *affine, int axis, double direction[3]) {
    for (int row = 0; row < 3; row++) {
        direction[row] = affine->rows[row][axis];
    }
    return normalize(direction, 3) > 0;
}

// The basis is orthonormal and right-handed.
static void quaternion_from_basis(const basis *from, double rotation[4]) {
    const double *x = from->axes[0], *y = from->axes[1], *z = from->axes[2];
    // Each row is a multiple of the quaternion; the one with the largest diagonal is most exact.
    double multiples[4][4] = {
        {1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]},
        {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
        {z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
        {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]},
    };
    int best = 3;
    for (int i = 0; i < 3; i++) {
        if (multiples[i][i] > multiples[best][best]) {
            best = i;
        }
    }
    normalize(multiples[best], 4);
    memcpy(rotation, multiples[best], sizeof multiples[best]);
}

static void turn_axes(basis *turned, int first, int second, double angle) {
    for (int i = 0; i < 3; i++) {
        double a = turned->axes[first][i];
        double b = turned->axes[second][i];
        turned->axes[first][i] = cos(angle) * a + sin(angle) * b;
        turned->axes[second][i] = cos(angle) * b - sin(angle) * a;
    }
}

// Turns pairs of axes until all are perpendicular, and applies the same turns to `turns`.
static void remove_shear(basis *sheared, basis *turns) {
    for (int step = 0; step < 3 * MAX_JACOBI_SWEEPS; step++) {
        int first = step % 3;
        int second = (step + 1) % 3;
        const double *a = sheared->axes[first];
        const double *b = sheared->axes[second];
        if (fabs(dot(a, b)) > SHEAR_TOLERANCE * sqrt(dot(a, a) * dot(b, b))) {
            // The smaller of the two angles that do it: the larger can swap axes for ever.
            double angle = atan(2 * dot(a, b) / (dot(a, a) - dot(b, b))) / 2;
            turn_axes(sheared, first, second, angle);
            turn_axes(turns, first, second, angle);
        }
    }
}

static double unit_volume(const lk_affine *affine) {
    basis unit;
    for (int axis = 0; axis < 3; axis++) {
        if (!lk_affine_axis(affine, axis, unit.axes[axis])) {
            return 0;
        }
    }
    double normal[3];
    cross(unit.axes[0], unit.axes[1], normal);
    return dot(normal, unit.axes[2]);
}

bool lk_affine_split(const lk_affine *affine, lk_pose *outer, lk_pose *inner) {
    double volume = unit_volume(affine);
    if (fabs(volume) < FLAT_VOLUME) {
        return false;
    }
    basis stretched;
    basis turns = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int row = 0; row < 3; row++) {
        for (int axis = 0; axis < 3; axis++) {
            stretched.axes[axis][row] = affine->rows[row][axis];
        }
        outer->translation[row] = affine->rows[row][3];
    }
    remove_shear(&stretched, &turns);
    for (int axis = 0; axis < 3; axis++) {
        outer->scale[axis] = normalize(stretched.axes[axis], 3);
    }
    if (volume < 0) {
        outer->scale[0] = -outer->scale[0];
        cross(stretched.axes[1], stretched.axes[2], stretched.axes[0]);
    }
    quaternion_from_basis(&stretched, outer->rotation);
    *inner = LK_REST_POSE;
    quaternion_from_basis(&turns, inner->rotation);
    for (int i = 0; i < 3; i++) {
        inner->rotation[i] = -inner->rotation[i]; // the inverse undoes the turns
    }
    return true;
}

bool lk_pose_aim(lk_pose *pose, const double forward[3]) {
    basis aimed = {.axes[2] = {-forward[0], -forward[1], -forward[2]}};
    if (normalize(aimed.axes[2], 3) == 0) {
        return false;
    }
    cross((double[]){0, 1, 0}, aimed.axes[2], aimed.axes[0]);
    if (normalize(aimed.axes[0], 3) == 0) {
        aimed.axes[0][0] = 1; // straight up or down
    }
    cross(aimed.axes[2], aimed.axes[0], aimed.axes[1]);
    quaternion_from_basis(&aimed, pose->rotation);
    return true;
}
