// verify => 0 no fault
// verify -- -fno-math-errno => 0 no fault
// verify -- -DUNWRITTEN => 1 a branch depends on an uninitialised value
// verify -m tso => 2 the model 'tso' gives no meaning to a program
// verify -DUNWRITTEN => 2 clang's options go last
#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

static void read_integers(void)
{
    char *end;
    assert(strtol(" -0x1fz", &end, 0) == -31 && *end == 'z');
    assert(strtol("0xg", &end, 16) == 0 && *end == 'x');
    assert(strtol(" +", &end, 10) == 0 && *end == ' ');
    assert(strtoll("017", NULL, 0) == 15 && strtoull("Zz", NULL, 36) == 1295);
    assert(strtol("-9223372036854775808", NULL, 10) == LONG_MIN && !errno);
    assert(strtoul("-1", NULL, 10) == ULONG_MAX && !errno);
    assert(strtol("9223372036854775808", NULL, 10) == LONG_MAX && errno == ERANGE);
    errno = 0;
    assert(strtoul("18446744073709551616", NULL, 10) == ULONG_MAX && errno == ERANGE);
}

int main(void)
{
    read_integers();
    double nine;
#ifndef UNWRITTEN
    nine = 9;
#endif
    assert(sqrt(nine) == 3 && pow(2, nine) == 512 && fmodf(nine, 4) == 1);
    assert(isnan(sqrt(-nine)) && isinf(log(nine - 9)) && isfinite(nine) && !isnan(nine));
    assert(floorf(-nine / 2) == -5 && ceil(log2(nine)) == 4 && expf(nine - 9) == 1);
}
