// The public list of devices.
#include "device/device.h"

#include <string.h>

enum {
    MAX_DEVICES = 256,
};

size_t lk_list_devices(lk_device_info *devices, size_t capacity) {
    lk_device_entry entries[MAX_DEVICES];
    size_t count = lk_device_list(entries, MAX_DEVICES);
    count = count < MAX_DEVICES ? count : MAX_DEVICES;
    for (size_t i = 0; devices && i < count && i < capacity; i++) {
        devices[i] = (lk_device_info){.is_gpu = entries[i].is_gpu, .memory = entries[i].memory};
        memcpy(devices[i].id, entries[i].id, sizeof devices[i].id);
        memcpy(devices[i].name, entries[i].name, sizeof devices[i].name);
    }
    return count;
}
