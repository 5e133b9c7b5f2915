// Numbers that the glTF specification takes over from OpenGL.
#ifndef LK_IMPORT_CONSTANTS_H
#define LK_IMPORT_CONSTANTS_H

enum {
    LK_GL_TRIANGLES = 4, // lower modes are points and lines
    LK_GL_TRIANGLE_STRIP = 5,
    LK_GL_TRIANGLE_FAN = 6,

    LK_GL_BYTE = 5120,
    LK_GL_UNSIGNED_BYTE = 5121,
    LK_GL_SHORT = 5122,
    LK_GL_UNSIGNED_SHORT = 5123,
    LK_GL_UNSIGNED_INT = 5125,
    LK_GL_FLOAT = 5126,

    LK_GL_NEAREST = 9728,
    LK_GL_LINEAR = 9729,

    LK_GL_REPEAT = 10497,
    LK_GL_CLAMP_TO_EDGE = 33071,
    LK_GL_MIRRORED_REPEAT = 33648,

    LK_GL_ARRAY_BUFFER = 34962,
    LK_GL_ELEMENT_ARRAY_BUFFER = 34963,
};

#endif
