#include "import/sky/face_files.h"

#include "base/files.h"
#include "base/listing.h"
#include "import/fields.h"
#include "scene/settings.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    WORD_SCHEMES = 3,
};

// Those that name axes come first, so that they win in a name such as Left+X.
static const char *const SCHEMES[][LK_FACE_COUNT] = {
    {"posx", "negx", "posy", "negy", "posz", "negz"},
    {"positivex", "negativex", "positivey", "negativey", "positivez", "negativez"},
    {"xpos", "xneg", "ypos", "yneg", "zpos", "zneg"},
    {"+x", "-x", "+y", "-y", "+z", "-z"},
    {"x+", "x-", "y+", "y-", "z+", "z-"},
    {"px", "nx", "py", "ny", "pz", "nz"},
    {"xp", "xn", "yp", "yn", "zp", "zn"},
    {"right", "left", "top", "bottom", "front", "back"},
    {"right", "left", "up", "down", "front", "back"},
    {"rt", "lf", "up", "dn", "ft", "bk"},
};

static const char *const EXTENSIONS[] = {".png", ".jpg", ".jpeg", ".webp", ".tga",
                                         ".bmp", ".hdr", ".exr",  ".dds",  ".ktx2"};

// An arrangement replaces the usual one if its faces meet with less than this share of the
// contrast.
static const double CLEARLY_BETTER = 0.6;

static bool is_image(const char *name) {
    for (size_t i = 0; i < LK_COUNT_OF(EXTENSIONS); i++) {
        if (strcasecmp(name + lk_length_without_extension(name), EXTENSIONS[i]) == 0) {
            return true;
        }
    }
    return false;
}

// What follows `word` at the start of `text`, or NULL. A mark may part its letters, as in pos_x.
static const char *skip_word(const char *text, const char *word) {
    for (const char *letter = word; *letter; letter++) {
        text += letter > word && *text != *letter && (*text == '_' || *text == '-');
        if (tolower((unsigned char)*text++) != *letter) {
            return NULL;
        }
    }
    return text;
}

// Where the word last ends in the name, or 0. It stands apart, or ends it as in "desertft.png".
static size_t end_of_word(const char *name, const char *word) {
    const char *stem_end = name + lk_length_without_extension(name);
    size_t last = 0;
    for (const char *start = name; start < stem_end; start++) {
        const char *end = skip_word(start, word);
        bool begins = start == name || !isalpha((unsigned char)start[-1]) ||
                      !islower((unsigned char)start[0]);
        if (end && (end == stem_end || (begins && !islower((unsigned char)*end)))) {
            last = (size_t)(end - name);
        }
    }
    return last;
}

// The last word counts, as in "mountain_top_left.png". -1 if there is none.
static int face_named_by(const char *name, size_t scheme) {
    int named = -1;
    size_t last = 0;
    for (int face = 0; face < LK_FACE_COUNT; face++) {
        size_t end = end_of_word(name, SCHEMES[scheme][face]);
        if (end > last) {
            last = end;
            named = face;
        }
    }
    return named;
}

typedef struct reading {
    size_t scheme;
    int faces_found;
    const char *names[LK_FACE_COUNT], *rivals[LK_FACE_COUNT];
} reading;

static reading read_names(lk_listing listing, const char *pattern, size_t scheme) {
    reading r = {.scheme = scheme};
    for (size_t i = 0; i < listing.count; i++) {
        const char *name = listing.names[i];
        bool is_wanted = lk_name_matches(pattern, name) && is_image(name);
        int face = is_wanted ? face_named_by(name, scheme) : -1;
        if (face >= 0) {
            r.faces_found += r.names[face] == NULL;
            r.rivals[face] = r.names[face];
            r.names[face] = name;
        }
    }
    return r;
}

static bool check_reading(lk_context *context, const reading *r) {
    if (r->faces_found == 0) {
        return LK_REFUSE(context,
                         "there are no images named as the faces of a cube map, such as "
                         "px, nx, py, ny, pz, nz or right, left, top, bottom, front, back");
    }
    for (int face = 0; face < LK_FACE_COUNT; face++) {
        const char *word = SCHEMES[r->scheme][face];
        if (!r->names[face]) {
            return LK_REFUSE(context, "a sky needs six faces, and no image is named for \"%s\"",
                             word);
        }
        if (r->rivals[face]) {
            return LK_REFUSE(context,
                             "both %s and %s could be the face \"%s\"; choose one set with a path "
                             "such as noon_*.png",
                             r->rivals[face], r->names[face], word);
        }
    }
    return true;
}

// Two whole sets under different kinds of name, such as day_px and night_right, are two skies.
static bool choose_reading(lk_context *context, lk_listing listing, const char *pattern,
                           reading *best) {
    *best = (reading){0};
    for (size_t scheme = 0; scheme < LK_COUNT_OF(SCHEMES); scheme++) {
        reading r = read_names(listing, pattern, scheme);
        if (r.faces_found > best->faces_found) {
            *best = r;
        } else if (r.faces_found == LK_FACE_COUNT && r.names[LK_PLUS_Z] != best->names[LK_PLUS_Z] &&
                   r.names[LK_PLUS_Z] != best->names[LK_MINUS_Z]) {
            best->rivals[LK_PLUS_Z] = r.names[LK_PLUS_Z];
        }
    }
    return check_reading(context, best);
}

bool lk_find_face_files(lk_context *context, lk_arena *arena, const char *path,
                        lk_face_files *files) {
    const char *whole = lk_is_folder(path) ? lk_format(context, arena, "%s/*", path) : path;
    const char *folder = whole ? lk_path_beside(context, arena, whole, ".") : NULL;
    lk_listing listing;
    if (!folder || !lk_list_folder(context, arena, folder, &listing)) {
        return false;
    }
    const char *slash = strrchr(whole, '/');
    reading best;
    if (!choose_reading(context, listing, slash ? slash + 1 : whole, &best)) {
        return lk_blame(context, path);
    }
    files->by_axis = best.scheme < LK_COUNT_OF(SCHEMES) - WORD_SCHEMES;
    for (int face = 0; face < LK_FACE_COUNT; face++) {
        files->paths[face] = lk_path_beside(context, arena, whole, best.names[face]);
    }
    return !lk_failed(context);
}

static void turn_to_fit(lk_cube *cube, int face) {
    lk_cube turned = *cube;
    double least = CLEARLY_BETTER * lk_measure_border(cube, face).across;
    for (int turn = 1; turn < 4; turn++) {
        lk_turn_face(&turned, face);
        double contrast = lk_measure_border(&turned, face).across;
        if (contrast < least) {
            least = contrast;
            *cube = turned;
        }
    }
}

// Turns the top and the bottom, and returns the contrast that is left around the left and right.
static double fit_sides(lk_cube *cube) {
    turn_to_fit(cube, LK_PLUS_Y);
    turn_to_fit(cube, LK_MINUS_Y);
    return lk_measure_border(cube, LK_PLUS_X).across + lk_measure_border(cube, LK_MINUS_X).across;
}

static bool sides_differ(const lk_cube *cube) {
    for (uint32_t y = 0; y < cube->side; y++) {
        for (uint32_t x = 0; x < cube->side; x++) {
            if (lk_contrast_between(lk_cube_color(cube, (lk_cube_texel){LK_PLUS_X, x, y}),
                                    lk_cube_color(cube, (lk_cube_texel){LK_MINUS_X, x, y})) > 0.1) {
                return true;
            }
        }
    }
    return false;
}

void lk_arrange_faces(lk_context *context, const char *path, lk_cube *cube) {
    lk_cube swapped = *cube;
    swapped.faces[LK_PLUS_X] = cube->faces[LK_MINUS_X];
    swapped.faces[LK_MINUS_X] = cube->faces[LK_PLUS_X];
    double usual = fit_sides(cube), other = fit_sides(&swapped);
    if (other < CLEARLY_BETTER * usual) {
        *cube = swapped;
    } else if (usual >= CLEARLY_BETTER * other && sides_differ(cube)) {
        lk_warn(context,
                "%s: the left and right faces fit either way, and engines differ; \"right\" is "
                "taken as +X. Name the faces px, nx, py, ny, pz and nz to settle it",
                path);
    }
}
