// Chunks of rows are compressed in parallel, then written in order. On lightmaps, ZIP at its
// lowest level is about as fast as PIZ and gives smaller files.
#include "store/exr.h"

#include "base/jobs.h"
#include "store/output.h"

#include <float.h>
#include <math.h>
#include <openexr.h>
#include <string.h>

#define LARGEST_HALF 65504.0f

enum {
    EXPONENTS = 256,
    EXPONENT_BIAS = 127,
};

// The biased exponent of the power of two nearest to `value`.
static uint32_t nearest_exponent(float value) {
    float raised = value * 1.41421356f;
    uint32_t bits = 0;
    memcpy(&bits, &raised, sizeof bits);
    return (bits >> 23) % EXPONENTS;
}

double lk_choose_scale(const float *pixels, const float *coverage, size_t count) {
    size_t histogram[EXPONENTS] = {0}, lit = 0;
    float brightest = 0;
    for (size_t i = 0; i < count; i++) {
        const float *rgb = &pixels[3 * i];
        for (int c = 0; c < 3; c++) {
            brightest = rgb[c] > brightest && rgb[c] <= FLT_MAX ? rgb[c] : brightest;
        }
        float luminance = 0.2126f * rgb[0] + 0.7152f * rgb[1] + 0.0722f * rgb[2];
        if (luminance >= FLT_MIN && (!coverage || coverage[i] > 0)) {
            histogram[nearest_exponent(luminance)]++;
            lit++;
        }
    }
    int median = 0;
    for (size_t below = histogram[0]; 2 * below < lit; below += histogram[median]) {
        median++;
    }
    double scale = lit ? ldexp(1, median - EXPONENT_BIAS) : 1;
    while (brightest / scale > LARGEST_HALF) {
        scale *= 2;
    }
    return scale;
}

typedef struct chunk {
    lk_arena arena;
    lk_bytes bytes;
} chunk;

typedef struct encoder {
    lk_context *context;
    const lk_hdr_image *image;
    float factor;
    exr_context_t exr;
    int32_t chunk_rows;
    chunk *chunks;
} encoder;

static bool check(lk_context *context, exr_result_t result) {
    return result == EXR_ERR_SUCCESS || lk_fail(context, LK_ERROR_OUTPUT, "OpenEXR failed: %s",
                                                exr_get_default_error_message(result));
}

// The library would print the message; its result code reaches the caller instead.
static void stay_quiet(exr_const_context_t exr, exr_result_t code, const char *message) {
    (void)exr, (void)code, (void)message;
}

static int64_t write_bytes(exr_const_context_t exr, void *output, const void *data, uint64_t size,
                           uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)exr, (void)report;
    return lk_output_write(output, offset, data, size) ? (int64_t)size : -1;
}

static bool write_header(encoder *e) {
    int part = 0;
    bool good =
        check(e->context, exr_add_part(e->exr, NULL, EXR_STORAGE_SCANLINE, &part)) &&
        check(e->context,
              exr_initialize_required_attr_simple(e->exr, part, (int32_t)e->image->width,
                                                  (int32_t)e->image->height, EXR_COMPRESSION_ZIP));
    static const char *const channels[] = {"B", "G", "R"};
    for (int c = 0; good && c < 3; c++) {
        good = check(e->context, exr_add_channel(e->exr, part, channels[c], EXR_PIXEL_HALF,
                                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    }
    return good && check(e->context, exr_write_header(e->exr)) &&
           check(e->context, exr_get_scanlines_per_chunk(e->exr, part, &e->chunk_rows));
}

// Stands in for the pipeline's steps that wait for a chunk's turn and write it.
static exr_result_t skip_step(exr_encode_pipeline_t *pipeline) {
    (void)pipeline;
    return EXR_ERR_SUCCESS;
}

static void scale_rows(const encoder *e, const exr_chunk_info_t *info, float *rows) {
    size_t row_values = 3 * (size_t)info->width;
    const float *values = &e->image->pixels[row_values * info->start_y];
    for (size_t i = 0; i < row_values * info->height; i++) {
        float value = values[i] > 0 ? values[i] * e->factor : 0;
        rows[i] = value < LARGEST_HALF ? value : LARGEST_HALF;
    }
}

static bool run_pipeline(const encoder *e, const float *rows, exr_encode_pipeline_t *pipeline) {
    for (int c = 0; c < 3; c++) {
        exr_coding_channel_info_t *channel = &pipeline->channels[c]; // B, G, R
        channel->encode_from_ptr = (const uint8_t *)&rows[2 - c];
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof *rows;
        channel->user_pixel_stride = 3 * sizeof *rows;
        channel->user_line_stride = channel->user_pixel_stride * pipeline->chunk.width;
    }
    if (!check(e->context, exr_encoding_choose_default_routines(e->exr, 0, pipeline))) {
        return false;
    }
    pipeline->yield_until_ready_fn = skip_step;
    pipeline->write_fn = skip_step;
    return check(e->context, exr_encoding_run(e->exr, 0, pipeline));
}

static void keep_result(const encoder *e, const exr_encode_pipeline_t *pipeline, chunk *result) {
    // Readers take a chunk that did not shrink as uncompressed.
    bool shrank = pipeline->compressed_bytes < pipeline->packed_bytes;
    result->bytes.size = shrank ? pipeline->compressed_bytes : pipeline->packed_bytes;
    result->bytes.data = LK_NEW(e->context, &result->arena, uint8_t, result->bytes.size);
    if (result->bytes.data) {
        memcpy(result->bytes.data, shrank ? pipeline->compressed_buffer : pipeline->packed_buffer,
               result->bytes.size);
    }
}

static void compress_chunk(void *data, size_t begin, size_t end) {
    const encoder *e = data;
    chunk *result = &e->chunks[begin / e->chunk_rows];
    float *rows = LK_NEW(e->context, &result->arena, float, 3 * (end - begin) * e->image->width);
    exr_chunk_info_t info;
    exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
    if (rows && check(e->context, exr_write_scanline_chunk_info(e->exr, 0, (int)begin, &info)) &&
        check(e->context, exr_encoding_initialize(e->exr, 0, &info, &pipeline))) {
        scale_rows(e, &info, rows);
        if (run_pipeline(e, rows, &pipeline)) {
            keep_result(e, &pipeline, result);
        }
        exr_encoding_destroy(e->exr, &pipeline);
    }
    lk_release(&result->arena, rows);
}

static bool write_chunks(encoder *e) {
    lk_arena scratch = {0};
    size_t count = (e->image->height + e->chunk_rows - 1) / e->chunk_rows;
    e->chunks = LK_NEW(e->context, &scratch, chunk, count);
    if (!e->chunks) {
        return false;
    }
    bool good = lk_parallel_for(e->context, e->image->height, e->chunk_rows, compress_chunk, e);
    for (size_t i = 0; i < count; i++) {
        lk_bytes bytes = e->chunks[i].bytes;
        good = good && check(e->context, exr_write_scanline_chunk(e->exr, 0, (int)i * e->chunk_rows,
                                                                  bytes.data, bytes.size));
        lk_arena_free(&e->chunks[i].arena);
    }
    lk_arena_free(&scratch);
    return good;
}

bool lk_encode_exr(lk_context *context, lk_arena *arena, const lk_hdr_image *image, double scale,
                   lk_bytes *file) {
    lk_output output = {.context = context, .arena = arena};
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = stay_quiet;
    options.write_fn = write_bytes;
    options.user_data = &output;
    options.zip_level = 1;
    encoder e = {.context = context, .image = image, .factor = (float)(1 / scale)};
    bool done =
        check(context, exr_start_write(&e.exr, "memory", EXR_WRITE_FILE_DIRECTLY, &options)) &&
        write_header(&e) && write_chunks(&e);
    done = check(context, exr_finish(&e.exr)) && done;
    *file = output.bytes;
    return done;
}
