// Which way a light faces, and how it is rolled about that.
#include "import/lights.h"

#include <math.h>
#include <string.h>

static double along_axis(const lk_affine *frame, int axis, const double vector[3]) {
    return frame->rows[0][axis] * vector[0] + frame->rows[1][axis] * vector[1] +
           frame->rows[2][axis] * vector[2];
}

lk_pose lk_aim_light(const double direction[3], const double x_axis[3]) {
    lk_pose pose = LK_REST_POSE;
    if (!lk_pose_aim(&pose, direction)) {
        lk_pose_aim(&pose, (double[]){0, -1, 0});
    }
    lk_affine level;
    lk_affine_from_pose(&pose, &level);
    double x = along_axis(&level, 0, x_axis), y = along_axis(&level, 1, x_axis);
    if (hypot(x, y) > 1e-6 * fabs(along_axis(&level, 2, x_axis))) {
        double sine = sin(atan2(y, x) / 2), cosine = cos(atan2(y, x) / 2);
        const double *q = pose.rotation;
        const double rolled[4] = {cosine * q[0] + sine * q[1], cosine * q[1] - sine * q[0],
                                  cosine * q[2] + sine * q[3], cosine * q[3] - sine * q[2]};
        memcpy(pose.rotation, rolled, sizeof rolled);
    }
    return pose;
}

void lk_orient_light(const double direction[3], const double x_axis[3], lk_scene_light *light) {
    lk_pose pose = lk_aim_light(direction, x_axis);
    lk_affine frame;
    lk_affine_from_pose(&pose, &frame);
    for (int i = 0; i < 3; i++) {
        light->x_axis[i] = (float)frame.rows[i][0];
        light->y_axis[i] = (float)frame.rows[i][1];
        light->direction[i] = (float)-frame.rows[i][2];
    }
}
