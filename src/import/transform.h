// Affine transforms in double precision.
#ifndef LK_IMPORT_TRANSFORM_H
#define LK_IMPORT_TRANSFORM_H

#include <stdbool.h>

typedef struct lk_affine {
    double rows[3][4];
} lk_affine;

// Scale, then rotation, then translation, as a glTF node has them.
typedef struct lk_pose {
    double translation[3];
    double rotation[4]; // a quaternion: x, y, z, w
    double scale[3];
} lk_pose;

#define LK_REST_POSE ((lk_pose){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}})

// The rotation is normalised first. False if it has no length.
bool lk_affine_from_pose(const lk_pose *pose, lk_affine *affine);

// From 16 numbers, column by column. False if the last row is not 0, 0, 0, 1.
bool lk_affine_from_columns(const double columns[16], lk_affine *affine);

// `inner` is applied first.
lk_affine lk_affine_product(const lk_affine *outer, const lk_affine *inner);

// Where the transform turns an axis (0 to 2), as a unit vector. False if it flattens that axis.
bool lk_affine_axis(const lk_affine *affine, int axis, double direction[3]);

// Splits a transform into a pose and a rotation that comes before it, which is the rest pose unless
// the transform shears. False if the transform flattens.
bool lk_affine_split(const lk_affine *affine, lk_pose *outer, lk_pose *inner);

// Turns -Z to `forward`, with +Y as near to up as it can be. False if `forward` has no length.
bool lk_pose_aim(lk_pose *pose, const double forward[3]);

#endif
