// The public list of devices.
#include "device/device.h"

size_t lk_list_devices(lk_device_info *devices, size_t capacity) {
    return lk_device_list(devices, devices ? capacity : 0);
}
