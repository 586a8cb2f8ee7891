/* The entry point for libFuzzer. tools/fuzz builds and runs it. */
#include "parsers.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const char *parser = g_getenv("FENCELINE_PARSER");
    g_autoptr(Source) source = source_from_bytes("input", bytes, length);
    parser_accepts(parser ? parser : "test", source);
    return 0;
}
