// The first part of an OpenEXR file, at full resolution, through the library's C core.
#include "import/codecs.h"

#include "base/jobs.h"
#include "import/fields.h"

#include <openexr.h>
#include <string.h>

enum {
    CHUNKS_PER_JOB = 8,
    MAX_SIDE = 1 << 16,
};

typedef struct exr_reader {
    lk_context *context;
    exr_context_t exr;
    lk_hdr_image *image;
    const char *channels[3]; // the names of red, green and blue; all "Y" in a grey image
    bool tiled;
    int32_t first_row;
    int32_t chunk_width, chunk_height;
    size_t chunks_across;
} exr_reader;

static void stay_silent(exr_const_context_t exr, exr_result_t code, const char *message) {
    (void)exr;
    (void)code;
    (void)message;
}

static int64_t read_bytes(exr_const_context_t exr, void *user, void *bytes, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)exr;
    (void)report;
    const lk_bytes *file = user;
    if (offset >= file->size) {
        return 0;
    }
    size = size < file->size - offset ? size : file->size - offset;
    memcpy(bytes, file->data + offset, size);
    return (int64_t)size;
}

static int64_t file_size(exr_const_context_t exr, void *user) {
    (void)exr;
    const lk_bytes *file = user;
    return (int64_t)file->size;
}

static bool check(const exr_reader *reader, exr_result_t result) {
    return result == EXR_ERR_SUCCESS ||
           LK_REFUSE(reader->context, "bad OpenEXR image: it is truncated or damaged (%s)",
                     exr_get_default_error_message(result));
}

static bool refuse_compression(const exr_reader *reader, uint8_t compression) {
    static const char *const names[] = {"no",    "RLE", "ZIPS", "ZIP",  "PIZ",
                                        "PXR24", "B44", "B44A", "DWAA", "DWAB"};
    return LK_REFUSE(reader->context,
                     "the installed OpenEXR library cannot decode %s compression; use ZIP or PIZ",
                     compression < LK_COUNT_OF(names) ? names[compression] : "this");
}

static bool has_channel(const exr_attr_chlist_t *list, const char *name) {
    for (int i = 0; i < list->num_channels; i++) {
        if (strcmp(list->entries[i].name.str, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool choose_channels(exr_reader *reader) {
    const exr_attr_chlist_t *list = NULL;
    exr_compression_t compression;
    if (!check(reader, exr_get_channels(reader->exr, 0, &list)) ||
        !check(reader, exr_get_compression(reader->exr, 0, &compression))) {
        return false;
    }
    bool is_b44 = compression == EXR_COMPRESSION_B44 || compression == EXR_COMPRESSION_B44A;
    for (int i = 0; i < list->num_channels; i++) {
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1) {
            return LK_REFUSE(reader->context, "subsampled OpenEXR channels are not supported");
        }
        // Version 3.1.5 gives wrong values for these, and no error.
        if (is_b44 && list->entries[i].pixel_type != EXR_PIXEL_HALF) {
            return LK_REFUSE(reader->context,
                             "B44 compression of 32-bit channels is not supported; use ZIP or PIZ");
        }
    }
    bool colored = has_channel(list, "R") && has_channel(list, "G") && has_channel(list, "B");
    if (!colored && (!has_channel(list, "Y") || has_channel(list, "RY"))) {
        return LK_REFUSE(reader->context,
                         "the OpenEXR image needs channels R, G and B, or Y alone");
    }
    reader->channels[0] = colored ? "R" : "Y";
    reader->channels[1] = colored ? "G" : "Y";
    reader->channels[2] = colored ? "B" : "Y";
    return true;
}

static bool read_layout(exr_reader *reader, lk_arena *arena) {
    exr_storage_t storage;
    exr_attr_box2i_t window;
    if (!check(reader, exr_get_storage(reader->exr, 0, &storage)) ||
        !check(reader, exr_get_data_window(reader->exr, 0, &window))) {
        return false;
    }
    reader->tiled = storage == EXR_STORAGE_TILED;
    if (!reader->tiled && storage != EXR_STORAGE_SCANLINE) {
        return LK_REFUSE(reader->context, "deep OpenEXR images are not supported");
    }
    int64_t width = (int64_t)window.max.x - window.min.x + 1;
    int64_t height = (int64_t)window.max.y - window.min.y + 1;
    if (!lk_allocate_hdr_image(reader->context, arena, width, height, reader->image)) {
        return false;
    }
    reader->first_row = window.min.y;
    reader->chunk_width = (int32_t)width;
    return check(reader, reader->tiled
                             ? exr_get_tile_sizes(reader->exr, 0, 0, 0, &reader->chunk_width,
                                                  &reader->chunk_height)
                             : exr_get_scanlines_per_chunk(reader->exr, 0, &reader->chunk_height));
}

// Each channel goes to a plane of its own, so the library never writes into the image itself.
static bool aim_at_planes(const exr_reader *reader, lk_arena *arena,
                          exr_decode_pipeline_t *pipeline) {
    for (int i = 0; i < pipeline->channel_count; i++) {
        exr_coding_channel_info_t *channel = &pipeline->channels[i];
        size_t count = (size_t)channel->width * (size_t)channel->height;
        channel->decode_to_ptr = lk_allocate(reader->context, arena, count, sizeof(float));
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float);
        channel->user_line_stride = channel->width * (int32_t)sizeof(float);
    }
    return !lk_failed(reader->context);
}

static void copy_plane(const exr_coding_channel_info_t *channel, float *corner, size_t width) {
    const float *plane = (const float *)channel->decode_to_ptr;
    for (size_t y = 0; y < (size_t)channel->height; y++) {
        for (size_t x = 0; x < (size_t)channel->width; x++) {
            corner[(y * width + x) * 3] = plane[y * (size_t)channel->width + x];
        }
    }
}

static bool run_pipeline(const exr_reader *reader, exr_decode_pipeline_t *pipeline, size_t left,
                         size_t top) {
    const lk_hdr_image *image = reader->image;
    if (left + (size_t)pipeline->chunk.width > image->width ||
        top + (size_t)pipeline->chunk.height > image->height) {
        return check(reader, EXR_ERR_CORRUPT_CHUNK);
    }
    exr_result_t result = exr_decoding_choose_default_routines(reader->exr, 0, pipeline);
    if (result == EXR_ERR_SUCCESS) {
        result = exr_decoding_run(reader->exr, 0, pipeline);
    }
    if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED) {
        return refuse_compression(reader, pipeline->chunk.compression);
    }
    float *corner = image->pixels + (top * image->width + left) * 3;
    for (int i = 0; i < pipeline->channel_count; i++) {
        for (int color = 0; color < 3; color++) {
            if (strcmp(pipeline->channels[i].channel_name, reader->channels[color]) == 0) {
                copy_plane(&pipeline->channels[i], corner + color, image->width);
            }
        }
    }
    return check(reader, result);
}

static bool decode_chunk(const exr_reader *reader, int column, int row) {
    int top = row * reader->chunk_height;
    exr_chunk_info_t chunk;
    exr_result_t found =
        reader->tiled
            ? exr_read_tile_chunk_info(reader->exr, 0, column, row, 0, 0, &chunk)
            : exr_read_scanline_chunk_info(reader->exr, 0, reader->first_row + top, &chunk);
    if (!check(reader, found)) {
        return false;
    }
    lk_arena arena = {0};
    exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
    size_t left = (size_t)column * (size_t)reader->chunk_width;
    bool done = check(reader, exr_decoding_initialize(reader->exr, 0, &chunk, &pipeline)) &&
                aim_at_planes(reader, &arena, &pipeline) &&
                run_pipeline(reader, &pipeline, left, (size_t)top);
    exr_decoding_destroy(reader->exr, &pipeline);
    lk_arena_free(&arena);
    return done;
}

static void decode_chunks(void *data, size_t begin, size_t end) {
    const exr_reader *reader = data;
    for (size_t i = begin; i < end; i++) {
        if (!decode_chunk(reader, (int)(i % reader->chunks_across),
                          (int)(i / reader->chunks_across))) {
            return;
        }
    }
}

static bool decode_part(exr_reader *reader, lk_arena *arena) {
    if (!choose_channels(reader) || !read_layout(reader, arena)) {
        return false;
    }
    if (reader->chunk_width < 1 || reader->chunk_height < 1) {
        return check(reader, EXR_ERR_FILE_BAD_HEADER);
    }
    reader->chunks_across = (reader->image->width - 1) / (size_t)reader->chunk_width + 1;
    size_t chunks_down = (reader->image->height - 1) / (size_t)reader->chunk_height + 1;
    return lk_parallel_for(reader->context, reader->chunks_across * chunks_down, CHUNKS_PER_JOB,
                           decode_chunks, reader);
}

bool lk_decode_exr(lk_context *context, lk_arena *arena, lk_bytes file, lk_hdr_image *image) {
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = stay_silent;
    options.user_data = &file;
    options.read_fn = read_bytes;
    options.size_fn = file_size;
    options.max_image_width = options.max_image_height = MAX_SIDE;
    options.max_tile_width = options.max_tile_height = MAX_SIDE;
    exr_reader reader = {.context = context, .image = image};
    bool done = check(&reader, exr_start_read(&reader.exr, "image", &options)) &&
                decode_part(&reader, arena);
    exr_finish(&reader.exr);
    return done;
}
