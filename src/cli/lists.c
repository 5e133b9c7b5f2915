// luxkiln devices and luxkiln schema
#include "cli.h"

#include <stdio.h>
#include <stdlib.h>

static void print_device(const lk_device_info *device) {
    printf("%-10s %s  %s", device->id, device->is_gpu ? "GPU" : "CPU", device->name);
    if (device->memory > 0) {
        printf(", %.1f GB", (double)device->memory / 1e9);
    }
    putchar('\n');
}

static lk_exit list_devices(const lk_arguments *arguments) {
    (void)arguments;
    size_t capacity = lk_list_devices(NULL, 0);
    lk_device_info *devices = calloc(capacity, sizeof *devices);
    if (!devices) {
        lk_complain("out of memory");
        return LK_EXIT_FAILED;
    }
    size_t count = lk_list_devices(devices, capacity);
    for (size_t i = 0; i < count && i < capacity; i++) {
        print_device(&devices[i]);
    }
    free(devices);
    return LK_EXIT_DONE;
}

const lk_command lk_devices_command = {
    .name = "devices",
    .summary = "List the devices that can bake.",
    .details = "The first word of each line is a value for --device.",
    .run = list_devices,
};

static lk_exit print_schema(const lk_arguments *arguments) {
    (void)arguments;
    lk_error error;
    char *schema = lk_settings_schema(&error);
    if (!schema) {
        return lk_exit_for(&error);
    }
    puts(schema);
    free(schema);
    return LK_EXIT_DONE;
}

const lk_command lk_schema_command = {
    .name = "schema",
    .summary = "Print the JSON Schema of a settings file.",
    .run = print_schema,
};
