#include "gate/values/sample.h"

Sample *sample_new(const TermPool *pool)
{
    Sample *sample = g_new(Sample, 1);
    *sample = (Sample){pool, g_array_sized_new(FALSE, TRUE, sizeof(Bits), pool->count)};
    return sample;
}

Sample *sample_copy(const Sample *original)
{
    Sample *sample = sample_new(original->pool);
    g_array_append_vals(sample->values, original->values->data, original->values->len);
    sample->evaluated = original->evaluated;
    return sample;
}

void sample_free(Sample *sample)
{
    if (sample)
        g_array_unref(sample->values);
    g_free(sample);
}

static Bits *values_up_to(Sample *sample, Term term)
{
    if (sample->values->len <= term)
        g_array_set_size(sample->values, sample->pool->count);
    return &g_array_index(sample->values, Bits, 0);
}

Bits sample_value(Sample *sample, Term term)
{
    Bits *values = values_up_to(sample, term);
    if (term_node(sample->pool, term)->op == OP_VARIABLE)
        return values[term];
    for (; sample->evaluated <= term; sample->evaluated++) {
        const TermNode *node = term_node(sample->pool, sample->evaluated);
        if (node->op != OP_VARIABLE)
            values[sample->evaluated] = term_apply(sample->pool, node, values);
    }
    return values[term];
}

void sample_set(Sample *sample, Term variable, Bits value)
{
    values_up_to(sample, variable)[variable] =
        value & width_mask(term_width(sample->pool, variable));
    sample->evaluated = MIN(sample->evaluated, variable);
}

/* SplitMix64. */
uint64_t random_next(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

Bits random_bits(uint64_t *state, unsigned width)
{
    Bits bits = random_next(state);
    return width > 64 ? bits | (Bits)random_next(state) << 64 : bits;
}

GArray *memory_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(MemoryByte));
}

static MemoryByte *find_byte(const GArray *memory, uint64_t address)
{
    for (unsigned i = 0; i < memory->len; i++) {
        if (g_array_index(memory, MemoryByte, i).address == address)
            return &g_array_index(memory, MemoryByte, i);
    }
    return NULL;
}

static unsigned shift_of(unsigned byte, unsigned bytes, bool is_big_endian)
{
    return 8 * (is_big_endian ? bytes - 1 - byte : byte);
}

void memory_write(GArray *memory, uint64_t address, unsigned bytes, Bits value, bool is_big_endian)
{
    for (unsigned i = 0; i < bytes; i++) {
        MemoryByte byte = {address + i, (uint8_t)(value >> shift_of(i, bytes, is_big_endian))};
        MemoryByte *known = find_byte(memory, byte.address);
        if (known)
            *known = byte;
        else
            g_array_append_val(memory, byte);
    }
}

Bits memory_read(const GArray *memory, uint64_t address, unsigned bytes, Bits otherwise,
                 bool is_big_endian)
{
    Bits value = otherwise & width_mask(8 * bytes);
    for (unsigned i = 0; i < bytes; i++) {
        const MemoryByte *known = find_byte(memory, address + i);
        unsigned shift = shift_of(i, bytes, is_big_endian);
        if (known)
            value = (value & ~((Bits)0xff << shift)) | (Bits)known->value << shift;
    }
    return value;
}

void sample_run_alone(Sample *sample, const Trace *trace, GArray *memory, GArray *initial,
                      bool is_big_endian)
{
    for (unsigned i = 0; i < trace->steps->len; i++) {
        const Step *step = &g_array_index(trace->steps, Step, i);
        if (step->kind == EVENT_FENCE || !sample_value(sample, step->guard))
            continue;
        uint64_t address = sample_value(sample, step->address);
        Bits value = sample_value(sample, step->value);
        unsigned bytes = term_width(sample->pool, step->value) / 8;
        if (step->kind == EVENT_READ) {
            value = memory_read(memory, address, bytes, value, is_big_endian);
            sample_set(sample, step->value, value);
            for (unsigned byte = 0; initial && byte < bytes; byte++) {
                if (!find_byte(memory, address + byte))
                    memory_write(initial, address + byte, 1,
                                 value >> shift_of(byte, bytes, is_big_endian), false);
            }
        }
        memory_write(memory, address, bytes, value, is_big_endian);
    }
}
