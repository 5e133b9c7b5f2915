// After the keywords and the line TILT=, the file is one run of numbers, wrapped anywhere.
// Departure: tilt factors, which say how a discharge lamp dims when tilted, are not applied.
#include "import/ies.h"

#include "base/mappings.h"
#include "import/fields.h"
#include "import/maxima.h"
#include "import/uri.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_FILE_SIZE = 1 << 26,
    MAX_ANGLES = 3601,
};

// The numbers before the angles.
enum {
    LAMP_COUNT,
    LUMENS_PER_LAMP,
    MULTIPLIER,
    VERTICAL_COUNT,
    HORIZONTAL_COUNT,
    PHOTOMETRY,
    UNITS,
    WIDTH,
    LENGTH,
    HEIGHT,
    BALLAST_FACTOR,
    BALLAST_LAMP_FACTOR,
    WATTS,
    HEADER_SIZE,
};

// The last is the end-of-file mark of DOS.
static const char SEPARATORS[] = " \t\r\n\f\v,\x1a";

// A horizontal angle, and the file's values there.
typedef struct plane {
    double degrees;
    const double *values;
} plane;

typedef struct reader {
    lk_context *context;
    lk_arena scratch;
    const char *next;
    double header[HEADER_SIZE];
    const double *verticals;
    plane *planes;
    size_t vertical_count, plane_count;
} reader;

static bool take_number(reader *r, const char *what, double *number) {
    r->next += strspn(r->next, SEPARATORS);
    if (!*r->next) {
        return LK_REFUSE(r->context, "the IES file ends among its %s", what);
    }
    char *end = NULL;
    *number = strtod(r->next, &end);
    if (end == r->next || !strchr(SEPARATORS, *end) || !(fabs(*number) <= LK_MAX_INTENSITY)) {
        return LK_REFUSE(r->context, "one of the IES file's %s is not a number up to %g", what,
                         LK_MAX_INTENSITY);
    }
    r->next = end;
    return true;
}

static bool take_numbers(reader *r, const char *what, double *numbers, size_t count) {
    bool taken = numbers != NULL;
    for (size_t i = 0; taken && i < count; i++) {
        taken = take_number(r, what, &numbers[i]);
    }
    return taken;
}

static const double *take_array(reader *r, const char *what, size_t count) {
    // A short file cannot ask for much memory.
    if (count > strlen(r->next)) {
        lk_fail(r->context, LK_ERROR_INPUT, "the IES file ends among its %s", what);
        return NULL;
    }
    double *numbers = LK_NEW(r->context, &r->scratch, double, count);
    return take_numbers(r, what, numbers, count) ? numbers : NULL;
}

static bool check_whole(reader *r, const char *name, double number, double highest) {
    return (number >= 1 && number <= highest && floor(number) == number) ||
           LK_REFUSE(r->context, "the IES file's %s is %g, but must be a whole number from 1 to %g",
                     name, number, highest);
}

// The text after "TILT=" at the start of a line, or NULL.
static const char *find_tilt(const char *line) {
    for (; *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t\r\n\xEF\xBB\xBF"); // with a byte-order mark
        if (strncasecmp(line, "TILT", strlen("TILT")) == 0) {
            const char *sign = line + strlen("TILT") + strspn(line + strlen("TILT"), " \t");
            if (*sign == '=') {
                return sign + 1 + strspn(sign + 1, " \t");
            }
        }
    }
    return NULL;
}

static bool skip_to_header(reader *r) {
    const char *tilt = find_tilt(r->next);
    if (!tilt) {
        return LK_REFUSE(r->context, "this is not an IES file in ASCII: no line starts with TILT=");
    }
    r->next = tilt + strcspn(tilt, "\r\n");
    if (strncasecmp(tilt, "INCLUDE", strlen("INCLUDE")) != 0) {
        return true;
    }
    double geometry_and_count[2];
    return take_numbers(r, "tilt data", geometry_and_count, 2) &&
           check_whole(r, "number of tilt angles", geometry_and_count[1], MAX_ANGLES) &&
           take_array(r, "tilt data", 2 * (size_t)geometry_and_count[1]);
}

static const double *take_angles(reader *r, const char *what, size_t count, lk_limits limits) {
    const double *angles = take_array(r, what, count);
    for (size_t i = 0; angles && i < count; i++) {
        if (angles[i] < (i > 0 ? angles[i - 1] : limits.lowest) || angles[i] > limits.highest) {
            lk_fail(r->context, LK_ERROR_INPUT,
                    "the IES file's %s must rise from %g to %g, but number %zu is %g", what,
                    limits.lowest, limits.highest, i + 1, angles[i]);
            return NULL;
        }
    }
    return angles;
}

static bool take_table(reader *r) {
    static const lk_limits limits[][2] = {
        [LK_PHOTOMETRY_C] = {{0, 180}, {-180, 360}},
        [LK_PHOTOMETRY_B] = {{-180, 180}, {-90, 90}},
        [LK_PHOTOMETRY_A] = {{-90, 90}, {-180, 180}},
    };
    const lk_limits *allowed = limits[(int)r->header[PHOTOMETRY]];
    size_t rows = r->vertical_count = (size_t)r->header[VERTICAL_COUNT];
    size_t count = r->plane_count = (size_t)r->header[HORIZONTAL_COUNT];
    r->verticals = take_angles(r, "vertical angles", rows, allowed[0]);
    const double *horizontals = take_angles(r, "horizontal angles", count, allowed[1]);
    const double *values = take_array(r, "candela values", rows * count);
    r->planes = LK_NEW(r->context, &r->scratch, plane, 4 * count);
    if (lk_failed(r->context)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        r->planes[i] = (plane){horizontals[i], values + i * rows};
    }
    // Words such as END may follow. Numbers would mean that all have been miscounted.
    r->next += strspn(r->next, SEPARATORS);
    return strspn(r->next + strspn(r->next, "+-."), "0123456789") == 0 ||
           LK_REFUSE(r->context, "the IES file has more numbers than it says; "
                                 "are its decimals written with commas?");
}

static void mirror_about_last(reader *r) {
    size_t last = r->plane_count - 1;
    for (size_t i = last; i-- > 0;) {
        r->planes[r->plane_count++] =
            (plane){2 * r->planes[last].degrees - r->planes[i].degrees, r->planes[i].values};
    }
}

static double span_of(const reader *r) {
    return r->planes[r->plane_count - 1].degrees - r->planes[0].degrees;
}

// Type C may give one plane, a quarter or a half. It ends up with a whole turn.
static void unfold_around(reader *r) {
    if (span_of(r) == 90) {
        mirror_about_last(r);
    }
    if (span_of(r) == 180) {
        mirror_about_last(r);
    }
    if (span_of(r) < 360) {
        r->planes[r->plane_count++] = (plane){r->planes[0].degrees + 360, r->planes[0].values};
    }
}

// Types A and B start at 0 if their left is like their right.
static void unfold_sideways(reader *r) {
    if (r->planes[0].degrees != 0) {
        return;
    }
    size_t middle = r->plane_count - 1;
    memmove(r->planes + middle, r->planes, r->plane_count * sizeof *r->planes);
    for (size_t i = 1; i <= middle; i++) {
        r->planes[middle - i] =
            (plane){-r->planes[middle + i].degrees, r->planes[middle + i].values};
    }
    r->plane_count += middle;
}

// What the value at one angle counts for in an integral over them all. Where they are latitudes,
// the circles that they stand for shrink with the sine of the angle from the `pole`.
static double weight_of(const float *angles, size_t count, size_t index, const double *pole) {
    double weight = 0;
    for (size_t other = index ? index - 1 : 1; other <= index + 1 && other < count; other += 2) {
        double step = (double)angles[other] - angles[index];
        if (!pole) {
            weight += fabs(step) / 2;
        } else if (step != 0) {
            double own = angles[index] - *pole;
            weight += fabs(cos(own) - (sin(own + step) - sin(own)) / step);
        }
    }
    return weight;
}

static double solid_angle_of(const lk_light_profile *profile) {
    size_t rows = profile->vertical_count, planes = profile->horizontal_count;
    const float *verticals = profile->numbers, *horizontals = verticals + rows;
    const float *shares = horizontals + planes;
    double pole = profile->photometry == LK_PHOTOMETRY_C ? 0 : -M_PI / 2;
    bool is_b = profile->photometry == LK_PHOTOMETRY_B;
    double sum = 0;
    for (size_t row = 0; row < rows; row++) {
        double row_weight = weight_of(verticals, rows, row, is_b ? NULL : &pole);
        for (size_t i = 0; i < planes; i++) {
            sum += shares[i * rows + row] * row_weight *
                   weight_of(horizontals, planes, i, is_b ? &pole : NULL);
        }
    }
    return sum;
}

// Returns the greatest of the file's values.
static double fill_numbers(const reader *r, float *numbers) {
    double peak = 0;
    for (size_t row = 0; row < r->vertical_count; row++) {
        *numbers++ = (float)(r->verticals[row] * M_PI / 180);
    }
    for (const plane *p = r->planes; p < r->planes + r->plane_count; p++) {
        *numbers++ = (float)(p->degrees * M_PI / 180);
        for (size_t row = 0; row < r->vertical_count; row++) {
            peak = fmax(peak, p->values[row]);
        }
    }
    // Meters do read slightly less than nothing.
    for (const plane *p = r->planes; peak > 0 && p < r->planes + r->plane_count; p++) {
        for (size_t row = 0; row < r->vertical_count; row++) {
            *numbers++ = (float)(fmax(p->values[row], 0) / peak);
        }
    }
    return peak;
}

// Makers leave unknown factors at 0. Since 2019 the second one is a code from 1 to 1.111.
static double multiplier_of(const double *header, bool is_of_2019) {
    double ballast = header[BALLAST_FACTOR], lamp = header[BALLAST_LAMP_FACTOR];
    return header[MULTIPLIER] * (ballast > 0 ? ballast : 1) * (lamp > 0 && !is_of_2019 ? lamp : 1);
}

static bool decode(reader *r, lk_arena *arena, lk_light_profile *profile) {
    bool is_of_2019 = strstr(r->next, "IES:LM-63-2019") != NULL;
    if (!skip_to_header(r) || !take_numbers(r, "first 13 numbers", r->header, HEADER_SIZE) ||
        !check_whole(r, "number of vertical angles", r->header[VERTICAL_COUNT], MAX_ANGLES) ||
        !check_whole(r, "number of horizontal angles", r->header[HORIZONTAL_COUNT], MAX_ANGLES) ||
        !check_whole(r, "photometric type", r->header[PHOTOMETRY], LK_PHOTOMETRY_A) ||
        !take_table(r)) {
        return false;
    }
    profile->photometry = (lk_photometry)r->header[PHOTOMETRY];
    if (profile->photometry == LK_PHOTOMETRY_C) {
        unfold_around(r);
    } else {
        unfold_sideways(r);
    }
    profile->vertical_count = (uint32_t)r->vertical_count;
    profile->horizontal_count = (uint32_t)r->plane_count;
    profile->numbers = LK_NEW(r->context, arena, float, lk_profile_size(profile));
    if (!profile->numbers) {
        return false;
    }
    profile->peak = fill_numbers(r, profile->numbers) * multiplier_of(r->header, is_of_2019);
    profile->solid_angle = solid_angle_of(profile);
    return (profile->peak > 0 && profile->solid_angle > 0) ||
           LK_REFUSE(r->context, "the IES file gives no light over any range of angles");
}

bool lk_decode_ies(lk_context *context, lk_arena *arena, lk_bytes file, lk_light_profile *profile) {
    if (file.size > MAX_FILE_SIZE) {
        return LK_REFUSE(context, "an IES file may have up to %d MB", MAX_FILE_SIZE >> 20);
    }
    reader r = {.context = context};
    r.next = lk_format(context, &r.scratch, "%.*s", (int)file.size, (const char *)file.data);
    bool decoded = r.next && decode(&r, arena, profile);
    lk_arena_free(&r.scratch);
    return decoded;
}

bool lk_read_ies_file(lk_context *context, lk_arena *arena, const char *path, lk_bytes *contents,
                      lk_light_profile *profile) {
    return lk_map_file(context, arena, path, MAX_FILE_SIZE + 1, contents) &&
           (lk_decode_ies(context, arena, *contents, profile) || lk_blame(context, path));
}

bool lk_gltf_read_profile(lk_context *context, lk_arena *arena, const lk_gltf *gltf,
                          const json_t *item, lk_bytes *contents, lk_light_profile *profile) {
    const char *uri = lk_string_field(context, item, "uri", NULL);
    int64_t view = lk_whole_field(context, item, "bufferView", uri ? LK_ABSENT : LK_REQUIRED);
    return !lk_failed(context) &&
           (uri ? lk_read_uri(context, arena, gltf->path, uri, contents)
                : lk_gltf_read_view(context, gltf, view, contents)) &&
           lk_decode_ies(context, arena, *contents, profile);
}
