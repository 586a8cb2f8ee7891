/* The options that say how a kernel is launched. */
#include "cli/verify.h"

#include "base/limits.h"
#include "cli/check.h"

/* "2" or "2,4" or "2,4,1". Returns their product, or 0 if the text is not such. */
static uint64_t read_sizes(const char *text, unsigned *sizes)
{
    g_auto(GStrv) numbers = g_strsplit(text, ",", -1);
    unsigned count = g_strv_length(numbers);
    uint64_t product = count && count <= LAUNCH_DIMENSIONS;
    for (unsigned i = 0; i < LAUNCH_DIMENSIONS; i++) {
        guint64 size = 1;
        if (i < count &&
            !g_ascii_string_to_unsigned(g_strstrip(numbers[i]), 10, 1, G_MAXUINT, &size, NULL))
            return 0;
        sizes[i] = (unsigned)size;
        product = MIN(product * size, G_MAXUINT);
    }
    return product;
}

static bool read_grid(const char *text, Launch *launch, GError **error)
{
    g_auto(GStrv) halves = g_strsplit_set(text, "xX", -1);
    uint64_t threads = g_strv_length(halves) == 2 ? read_sizes(halves[0], launch->groups) *
                                                        read_sizes(halves[1], launch->threads)
                                                  : 0;
    if (!threads)
        return fail_in(error, ERROR_INPUT, NULL,
                       "--grid takes GROUPSxTHREADS, such as 2x32 or 2,2x8,4, not '%s'", text);
    return threads < MAX_PROGRAM_THREADS ||
           fail_in(error, ERROR_LIMIT, NULL, "a grid may have %d threads", MAX_PROGRAM_THREADS - 1);
}

bool verify_flags_read_launch(const VerifyFlags *flags, LaunchRequest *request, GError **error)
{
    *request =
        (LaunchRequest){{.cluster_groups = (unsigned)flags->cluster, .scheduler = flags->scheduler},
                        flags->kernel,
                        (const char *const *)flags->arguments,
                        (unsigned)flags->shared_bytes};

    if (!flags->grid &&
        (flags->kernel || flags->arguments || flags->cluster || flags->shared_bytes ||
         flags->varies_scopes || flags->scheduler != SCHEDULER_FAIR))
        return fail_in(error, ERROR_INPUT, NULL,
                       "for a whole program, --kernel, --arg, --cluster, --shared-bytes, --scopes "
                       "and --progress obe or hsa need --grid");
    if (flags->cluster < 0 || flags->shared_bytes < 0 ||
        flags->shared_bytes > MAX_DYNAMIC_SHARED_BYTES)
        return fail_in(error, ERROR_INPUT, NULL,
                       "--cluster takes a number of groups, and --shared-bytes up to %d",
                       MAX_DYNAMIC_SHARED_BYTES);
    return !flags->grid || read_grid(flags->grid, &request->launch, error);
}
