/* device_source.h: CUDA, HIP and OpenCL C, compiled without a vendor's toolkit. */
#pragma once

#include "program/launch.h"

#include <glib.h>
#include <stdbool.h>

/* A temporary folder with runtime/device's headers, under the names that kernels include. */
typedef struct DeviceHeaders DeviceHeaders;

/* Adds the flags with which clang compiles the device's side of a file with them. */
DeviceHeaders *device_headers_new(KernelLanguage language, GStrvBuilder *flags, GError **error);
void device_headers_free(DeviceHeaders *headers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeviceHeaders, device_headers_free)
