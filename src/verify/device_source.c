#include "verify/device_source.h"

#include "base/embedded.h"
#include "program/bytecode.h"

#include <glib/gstdio.h>

extern const EmbeddedFile device_embedded_files[];

struct DeviceHeaders {
    /* In the order in which they were made. */
    GPtrArray *paths;
};

/* One header has all that is provided, so each of these is empty. NULL-terminated. */
static const char *const vendors_headers[] = {
    "cuda.h",
    "cuda_runtime.h",
    "cuda_runtime_api.h",
    "device_launch_parameters.h",
    "cooperative_groups.h",
    "cuda/",
    "cuda/atomic",
    "cuda/std/",
    "cuda/std/atomic",
    "cuda/std/cassert",
    "cuda/std/cstdint",
    "hip/",
    "hip/hip_runtime.h",
    "hip/hip_cooperative_groups.h",
    NULL,
};

static bool add(const DeviceHeaders *headers, const char *name, const char *text, GError **error)
{
    char *path = g_build_filename(headers->paths->pdata[0], name, NULL);
    g_ptr_array_add(headers->paths, path);
    /* If a folder cannot be made, writing the next file says why. */
    if (g_str_has_suffix(name, "/")) {
        g_mkdir(path, 0700);
        return true;
    }
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

DeviceHeaders *device_headers_new(KernelLanguage language, GStrvBuilder *flags, GError **error)
{
    char *folder = g_dir_make_tmp("fenceline-XXXXXX", error);
    if (!folder)
        return NULL;
    g_autoptr(DeviceHeaders) headers = g_new(DeviceHeaders, 1);
    headers->paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(headers->paths, folder);
    g_autoptr(GString) text = g_string_new("#define __FENCELINE__ 1\n");
    for (const EmbeddedFile *file = device_embedded_files; file->path; file++) {
        if (g_str_equal(file->path, "opencl.h") == (language == KERNEL_OPENCL))
            g_string_append_printf(text, "#line 1 \"" DEVICE_HEADERS "%s\"\n%s", file->path,
                                   file->text);
    }
    if (!add(headers, "device.h", text->str, error))
        return NULL;
    g_strv_builder_add_many(flags, "-isystem", folder, "-include", headers->paths->pdata[1], NULL);
    if (language == KERNEL_OPENCL) {
        g_strv_builder_add_many(flags, "-xcl", "-cl-std=CL2.0", "-target", "spir64", NULL);
        return add(headers, "assert.h", "", error) ? g_steal_pointer(&headers) : NULL;
    }
    for (const char *const *name = vendors_headers; *name; name++) {
        if (!add(headers, *name, "", error))
            return NULL;
    }
    g_strv_builder_add_many(flags, "--cuda-device-only", "-nogpuinc", "-nogpulib", "-std=gnu++20",
                            "-fno-builtin-printf", NULL);
    if (language == KERNEL_HIP)
        g_strv_builder_add_many(flags, "-xhip", "--offload-arch=gfx90a", NULL);
    else
        g_strv_builder_add_many(flags, "-xcuda", "--offload-arch=sm_90", "--cuda-feature=+ptx80",
                                "--cuda-noopt-device-debug", NULL);
    return g_steal_pointer(&headers);
}

void device_headers_free(DeviceHeaders *headers)
{
    for (unsigned i = headers->paths->len; i-- > 0;)
        g_remove(headers->paths->pdata[i]);
    g_ptr_array_unref(headers->paths);
    g_free(headers);
}
