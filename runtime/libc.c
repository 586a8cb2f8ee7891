/* Strings, memory, errno and clocks. */

int *__errno_location(void)
{
    static _Thread_local int number;
    return &number;
}

static int fail_with(int number)
{
    *__errno_location() = number;
    return -1;
}

/* Only ever passed to functions that print nothing. */
void *const stdout;
void *const stderr;
const char __libc_single_threaded;

size_t strnlen(const char *text, size_t limit)
{
    size_t length = 0;
    while (length < limit && text[length])
        length++;
    return length;
}

size_t strlen(const char *text)
{
    return strnlen(text, -1);
}

int memcmp(const void *left, const void *right, size_t bytes)
{
    const unsigned char *one = left, *other = right;
    for (size_t i = 0; i < bytes; i++) {
        int difference = one[i] - other[i];
        if (difference)
            return difference;
    }
    return 0;
}

int bcmp(const void *left, const void *right, size_t bytes)
{
    return memcmp(left, right, bytes);
}

int strncmp(const char *left, const char *right, size_t limit)
{
    for (size_t i = 0; i < limit; i++) {
        unsigned char one = left[i], other = right[i];
        if (one != other || !one)
            return one - other;
    }
    return 0;
}

int strcmp(const char *left, const char *right)
{
    return strncmp(left, right, -1);
}

char *strcpy(char *to, const char *from)
{
    return memcpy(to, from, strlen(from) + 1);
}

char *strncpy(char *to, const char *from, size_t bytes)
{
    size_t length = strnlen(from, bytes);
    memset(to + length, 0, bytes - length);
    return memcpy(to, from, length);
}

char *strncat(char *to, const char *from, size_t limit)
{
    size_t length = strnlen(from, limit);
    ((char *)memcpy(to + strlen(to), from, length))[length] = 0;
    return to;
}

char *strcat(char *to, const char *from)
{
    return strncat(to, from, -1);
}

char *strndup(const char *text, size_t limit)
{
    size_t length = strnlen(text, limit);
    char *copy = memcpy(malloc(length + 1), text, length);
    copy[length] = 0;
    return copy;
}

char *strdup(const char *text)
{
    return strndup(text, -1);
}

void *memchr(const void *block, int byte, size_t bytes)
{
    for (const unsigned char *at = block; bytes > 0; at++, bytes--) {
        if (*at == (unsigned char)byte)
            return (void *)at;
    }
    return NULL;
}

char *strchr(const char *text, int character)
{
    return memchr(text, character, strlen(text) + 1);
}

char *strrchr(const char *text, int character)
{
    for (size_t i = strlen(text) + 1; i-- > 0;) {
        if (text[i] == (char)character)
            return (char *)text + i;
    }
    return NULL;
}

char *strstr(const char *text, const char *part)
{
    for (size_t length = strlen(part); strncmp(text, part, length); text++) {
        if (!*text)
            return NULL;
    }
    return (char *)text;
}

void bzero(void *block, size_t bytes)
{
    memset(block, 0, bytes);
}

int abs(int number)
{
    return number < 0 ? -number : number;
}

long labs(long number)
{
    return number < 0 ? -number : number;
}

/* More than any base if it is no digit. */
static int digit_value(char digit)
{
    char letter = digit | ' ';
    return digit >= '0' && digit <= '9'     ? digit - '0'
           : letter >= 'a' && letter <= 'z' ? letter - 'a' + 10
                                            : 99;
}

/* The number without its sign, or the greatest one if it is too large. */
static word read_magnitude(const char *text, char **end, int base, int *is_negative, int *overflows)
{
    const char *at = text;
    while (*at == ' ' || (*at >= '\t' && *at <= '\r'))
        at++;
    *is_negative = *at == '-';
    at += *at == '-' || *at == '+';
    if ((base == 0 || base == 16) && at[0] == '0' && (at[1] | ' ') == 'x' &&
        digit_value(at[2]) < 16) {
        at += 2;
        base = 16;
    }
    base = base ? base : *at == '0' ? 8 : 10;
    word number = 0;
    *overflows = 0;
    for (; digit_value(*at) < base; text = ++at) {
        *overflows |= number > ((word)-1 - digit_value(*at)) / base;
        number = number * base + digit_value(*at);
    }
    if (end)
        *end = (char *)text;
    return *overflows ? -1 : number;
}

unsigned long strtoul(const char *text, char **end, int base)
{
    int is_negative, overflows;
    word number = read_magnitude(text, end, base, &is_negative, &overflows);
    return overflows ? fail_with(ERANGE) : is_negative ? -number : number;
}

long strtol(const char *text, char **end, int base)
{
    int is_negative, overflows;
    word number = read_magnitude(text, end, base, &is_negative, &overflows);
    word limit = (word)__LONG_MAX__ + is_negative;
    if (number > limit) {
        fail_with(ERANGE);
        number = limit;
    }
    return is_negative ? -number : number;
}

long long strtoll(const char *text, char **end, int base)
{
    return strtol(text, end, base);
}

unsigned long long strtoull(const char *text, char **end, int base)
{
    return strtoul(text, end, base);
}

long atol(const char *text)
{
    return strtol(text, NULL, 10);
}

int atoi(const char *text)
{
    return atol(text);
}

char *getenv(const char *name)
{
    return NULL;
}

void *realloc(void *block, size_t bytes)
{
    void *moved = malloc(bytes);
    size_t held = block ? malloc_usable_size(block) : 0;
    memcpy(moved, block, held < bytes ? held : bytes);
    free(block);
    return moved;
}

int posix_memalign(void **block, size_t alignment, size_t bytes)
{
    *block = aligned_alloc(alignment, bytes);
    return 0;
}

struct timespec {
    long seconds;
    long nanoseconds;
};

enum { BILLION = 1000000000 };

/* The clock moves a microsecond when it is read, and on to the deadline when a wait times out. It
 * orders nothing. */
static long clock_now;

static long read_clock(void)
{
    return __atomic_add_fetch(&clock_now, 1000, __ATOMIC_RELAXED);
}

static int time_out(const struct timespec *deadline)
{
    __atomic_fetch_max(&clock_now, deadline->seconds * BILLION + deadline->nanoseconds,
                       __ATOMIC_RELAXED);
    return ETIMEDOUT;
}

long time(long *result)
{
    long seconds = read_clock() / BILLION;
    return result ? *result = seconds : seconds;
}

int clock_gettime(int clock, struct timespec *time)
{
    long now = read_clock();
    time->seconds = now / BILLION;
    time->nanoseconds = now % BILLION;
    return 0;
}

int timespec_get(struct timespec *time, int base)
{
    clock_gettime(0, time);
    return base;
}

int gettimeofday(struct timespec *time, void *zone)
{
    clock_gettime(0, time);
    time->nanoseconds /= 1000;
    return 0;
}

/* A format may have %%, %c, %s, and %d, %i, %u or %x after any of l and z. */
int vsnprintf(char *text, size_t room, const char *format, __builtin_va_list arguments)
{
    size_t length = 0;
    for (; *format; format++) {
        char digits[24], *piece = digits + sizeof digits - 1;
        int is_long = 0, converts = *format == '%' && *++format != '%';
        for (; converts && (*format == 'l' || *format == 'z'); format++)
            is_long = 1;
        *piece = 0;
        if (!converts || *format == 'c') {
            *--piece = converts ? __builtin_va_arg(arguments, int) : *format;
        } else if (*format == 's') {
            piece = __builtin_va_arg(arguments, char *);
        } else if (*format && strchr("diux", *format)) {
            int is_signed = *format == 'd' || *format == 'i', base = *format == 'x' ? 16 : 10;
            long number = is_long     ? __builtin_va_arg(arguments, long)
                          : is_signed ? __builtin_va_arg(arguments, int)
                                      : (long)__builtin_va_arg(arguments, unsigned);
            word rest = is_signed && number < 0 ? -(word)number : number;
            do
                *--piece = "0123456789abcdef"[rest % base];
            while (rest /= base);
            if (is_signed && number < 0)
                *--piece = '-';
        } else {
            __fenceline_refuse("snprintf is supported only with %%, %c, %s, %d, %i, %u and %x");
        }
        for (; *piece; piece++, length++) {
            if (length + 1 < room)
                text[length] = *piece;
        }
    }
    if (room)
        text[length < room ? length : room - 1] = 0;
    return length;
}

int snprintf(char *text, size_t room, const char *format, ...)
{
    __builtin_va_list arguments;
    __builtin_va_start(arguments, format);
    return vsnprintf(text, room, format, arguments);
}

int sprintf(char *text, const char *format, ...)
{
    __builtin_va_list arguments;
    __builtin_va_start(arguments, format);
    return vsnprintf(text, -1, format, arguments);
}
