/* Accesses of different sizes, of 128 bits, and at computed addresses. */
#include "cases.h"

#include <string.h>

enum { THREADS = 2, MAX_OPERATIONS = 3, BUFFER_BYTES = 8 };

typedef enum { LOAD, STORE, STORE_LAST_LOADED, SWAP, KIND_COUNT } Kind;

typedef struct {
    Kind kind;
    unsigned bytes;
    unsigned offset;
    /* The thread's last loaded value, under this mask, is added to the offset. */
    unsigned index_mask;
    uint32_t value;
} Operation;

typedef struct {
    Operation operations[THREADS][MAX_OPERATIONS];
    unsigned counts[THREADS];
    uint8_t initial[BUFFER_BYTES];
    /* The buffer is declared too large to list its addresses, and no mask shows the few in use. */
    bool hides_range;
} RandomTest;

static unsigned below(GRand *random, unsigned end)
{
    return (unsigned)g_rand_int_range(random, 0, (int)end);
}

static Operation random_operation(GRand *random, bool has_loaded)
{
    Operation operation = {below(random, KIND_COUNT), 1U << below(random, 3)};
    operation.value = 0x01010101U * (1 + below(random, 7));
    if (operation.kind == STORE_LAST_LOADED && !has_loaded)
        operation.kind = LOAD;
    if (has_loaded && below(random, 2))
        operation.index_mask = BUFFER_BYTES - operation.bytes;
    else if (operation.kind == SWAP || below(random, 5))
        operation.offset = operation.bytes * below(random, 4 / operation.bytes);
    else
        operation.offset = below(random, BUFFER_BYTES - operation.bytes + 1);
    return operation;
}

static RandomTest random_test(GRand *random)
{
    RandomTest test = {.hides_range = below(random, 3) == 0};
    for (unsigned i = 0; i < BUFFER_BYTES; i++)
        test.initial[i] = (uint8_t)below(random, 7);
    for (unsigned t = 0; t < THREADS; t++) {
        test.counts[t] = 2 + below(random, MAX_OPERATIONS - 1);
        bool has_loaded = false;
        for (unsigned i = 0; i < test.counts[t]; i++) {
            test.operations[t][i] = random_operation(random, has_loaded);
            has_loaded |= test.operations[t][i].kind == LOAD || test.operations[t][i].kind == SWAP;
        }
    }
    return test;
}

static void append_cell(GString *text, unsigned thread, char *cell)
{
    g_string_append_printf(text, thread ? " | %s ;\n" : " %s | ;\n", cell);
    g_free(cell);
}

/* W0 holds the last value loaded, and W(1 + i) what operation i loaded. */
static void append_operation(GString *text, unsigned thread, unsigned index, Operation operation,
                             bool hides_range)
{
    const char *suffix = operation.bytes == 1 ? "B" : operation.bytes == 2 ? "H" : "";
    append_cell(text, thread, g_strdup_printf("ADD X8,X9,#%u", operation.offset));
    if (operation.index_mask) {
        append_cell(text, thread, g_strdup("LSL X7,X0,#61"));
        append_cell(text, thread, g_strdup_printf("LSR X7,X7,#%u", 61 + operation.bytes / 2));
        append_cell(text, thread, g_strdup_printf("LSL X7,X7,#%u", operation.bytes / 2));
        if (!hides_range)
            append_cell(text, thread, g_strdup_printf("AND X7,X7,#%u", operation.index_mask));
        append_cell(text, thread, g_strdup("ADD X8,X8,X7"));
    }
    append_cell(text, thread, g_strdup_printf("MOV W6,#%u", operation.value));
    append_cell(text, thread,
                operation.kind == LOAD ? g_strdup_printf("LDR%s W0,[X8]", suffix)
                : operation.kind == SWAP
                    ? g_strdup_printf("SWP%s W6,W0,[X8]", suffix)
                    : g_strdup_printf("STR%s W%u,[X8]", suffix, operation.kind == STORE ? 6 : 0));
    append_cell(text, thread, g_strdup_printf("MOV W%u,W0", 1 + index));
}

static char *test_text(const RandomTest *test)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "AArch64 random\n{ uint8_t x[%u] = {",
                    test->hides_range ? 256 : BUFFER_BYTES);
    for (unsigned i = 0; i < BUFFER_BYTES; i++)
        g_string_append_printf(text, "%u,", test->initial[i]);
    g_string_append(text, "}; 0:X9=x; 1:X9=x; }\n P0 | P1 ;\n");
    for (unsigned t = 0; t < THREADS; t++) {
        for (unsigned i = 0; i < test->counts[t]; i++)
            append_operation(text, t, i, test->operations[t][i], test->hides_range);
    }
    g_string_append(text, "locations [0:X1; 0:X2; 1:X1; 1:X2; x[0]; x[3]; x[4]]\n");
    return g_string_free(text, false);
}

typedef struct {
    uint8_t memory[BUFFER_BYTES];
    unsigned next[THREADS];
    uint32_t loaded[THREADS][1 + MAX_OPERATIONS];
} Machine;

static void perform(Machine *machine, unsigned thread, Operation operation)
{
    uint32_t *loaded = machine->loaded[thread];
    uint8_t *bytes = machine->memory + operation.offset + (loaded[0] & operation.index_mask);
    uint32_t stored = operation.kind == STORE_LAST_LOADED ? loaded[0] : operation.value;
    uint32_t found = 0;
    for (unsigned i = 0; i < operation.bytes; i++) {
        found |= (uint32_t)bytes[i] << 8 * i;
        bytes[i] = operation.kind == LOAD ? bytes[i] : (uint8_t)(stored >> 8 * i);
    }
    loaded[0] = operation.kind == LOAD || operation.kind == SWAP ? found : loaded[0];
    loaded[++machine->next[thread]] = loaded[0];
}

static void interleave(const RandomTest *test, const Machine *machine, GHashTable *states)
{
    bool has_ended = true;
    for (unsigned t = 0; t < THREADS; t++) {
        if (machine->next[t] == test->counts[t])
            continue;
        Machine after = *machine;
        perform(&after, t, test->operations[t][machine->next[t]]);
        interleave(test, &after, states);
        has_ended = false;
    }
    if (has_ended)
        g_hash_table_add(
            states,
            g_strdup_printf("0:X1=%u; 0:X2=%u; 1:X1=%u; 1:X2=%u; [x[0]]=%u; [x[3]]=%u; [x[4]]=%u;",
                            machine->loaded[0][1], machine->loaded[0][2], machine->loaded[1][1],
                            machine->loaded[1][2], machine->memory[0], machine->memory[3],
                            machine->memory[4]));
}

static void assert_has_states(const char *text, const char *said, GHashTable *states)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, states);
    for (void *state; g_hash_table_iter_next(&iterator, &state, NULL);) {
        if (!strstr(said, state)) {
            g_printerr("%s\n%s\n", text, said);
            fail_msg("missing %s", (char *)state);
        }
    }
}

/* check_text also holds each engine to the other. */
static void sc_gives_just_the_interleavings_of_bytes_and_aarch64_no_fewer(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    unsigned weaker = 0;
    for (unsigned round = 0; round < property_rounds(30); round++) {
        RandomTest test = random_test(random);
        g_autofree char *text = test_text(&test);
        g_autoptr(GHashTable) states = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        Machine start = {0};
        memcpy(start.memory, test.initial, BUFFER_BYTES);
        interleave(&test, &start, states);
        g_autofree char *sc = check_text(text, "sc");
        assert_has_states(text, sc, states);
        if (count_of(sc, "0:X1=") != g_hash_table_size(states)) {
            g_printerr("%s\n%s\n", text, sc);
            fail_msg("sc has more than %u states", g_hash_table_size(states));
        }
        g_autofree char *relaxed = check_text(text, "aarch64");
        assert_has_states(text, relaxed, states);
        weaker += count_of(relaxed, "0:X1=") > g_hash_table_size(states);
    }
    assert_true(weaker > 0);
}

static void an_aligned_access_does_not_tear_and_an_unaligned_one_may(void **state)
{
    static const char *const tests[] = {
        "AArch64 t\n{ uint8_t x[8]; 0:X1=x; 1:X1=x; 2:X1=x; }\n P0 | P1 | P2 ;\n"
        " MOV W0,#0x101 | LDRH W0,[X1,#AT] | LDRB W0,[X1,#AT] ;\n STRH W0,[X1,#AT] | | ;\n"
        "exists (1:X0=1)",
        "RISCV t\n{ uint8_t x[8]; 0:x6=x; 1:x6=x; 2:x6=x; }\n P0 | P1 | P2 ;\n"
        " li x5,0x101 | lhu x5,AT(x6) | lb x5,AT(x6) ;\n sh x5,AT(x6) | | ;\nexists (1:x5=1)",
        "X86_64 t\n{ uint8_t x[8]; 0:rbx=x; 1:rbx=x; 2:rbx=x; }\n P0 | P1 | P2 ;\n"
        " movw $0x101,AT(%rbx) | movzwl AT(%rbx),%eax | movzbl AT(%rbx),%eax ;\nexists (1:rax=1)",
        "PPC t\n{ uint8_t x[8]; 0:r2=x; 1:r2=x; 2:r2=x; }\n P0 | P1 | P2 ;\n"
        " li r1,0x101 | lhz r1,AT(r2) | lbz r1,AT(r2) ;\n sth r1,AT(r2) | | ;\nexists (1:r1=1)",
        "ARM t\n{ uint8_t x[8]; 0:R2=x; 1:R2=x; 2:R2=x; }\n P0 | P1 | P2 ;\n"
        " MOV R1,#0x101 | LDRH R1,[R2,#AT] | LDRB R1,[R2,#AT] ;\n STRH R1,[R2,#AT] | | ;\n"
        "exists (1:R1=1)",
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(tests); i++) {
        g_autoptr(GString) text = g_string_new(tests[i / 2]);
        g_string_replace(text, "AT", i % 2 ? "1" : "2", 0);
        assert_verdict(text->str, NULL, i % 2 ? "Sometimes" : "Never");
        assert_verdict(text->str, "sc", "Never");
    }
}

static void a_write_reaches_a_thread_whole(void **state)
{
    static const char power[] =
        "PPC t\n{ uint64_t x; 0:r2=x; 1:r2=x; }\n P0 | P1 ;\n li r1,-1 | lwz r1,0(r2) ;\n"
        " std r1,0(r2) | CODE ;\n | lwz r3,4(r2) ;\nexists (~1:r1=0 /\\ 1:r3=0)";
    assert_cases_in(power, ((CodeCase[]){{"lwsync", "Never"}, {"nop", "Sometimes"}}));
    static const char riscv[] =
        "RISCV t\n{ uint64_t x; 0:x6=x; 1:x6=x; }\n P0 | P1 ;\n li x5,-1 | lw x5,0(x6) ;\n"
        " sd x5,0(x6) | CODE ;\n | lw x7,4(x6) ;\nexists (~1:x5=0 /\\ 1:x7=0)";
    assert_cases_in(riscv, ((CodeCase[]){{"fence r,r", "Never"}, {"nop", "Sometimes"}}));
}

static void powerpc_puts_the_most_significant_piece_first(void **state)
{
    assert_check_says("PPC t\n{ uint64_t z=0x100000002; 0:r4=z; }\n P0 ;\n lwz r6,0(r4) ;\n"
                      "locations [0:r6; z; z+4]",
                      NULL, "0:r6=1; [z]=4294967298; [z+4]=2;");
    assert_check_says("PPC t\n{ int a[100]={0x01020304}; uint32_t i; 0:r4=a; 0:r2=i; }\n P0 ;\n"
                      " stb r0,3(r2) ;\n lwz r3,0(r2) ;\n lbzx r5,r4,r3 ;\nlocations [0:r5]",
                      NULL, "0:r5=1;");
    assert_check_says("PPC t\n{ uint32_t x=0x01020304; 0:r2=x; }\n P0 ;\n lbz r1,0(r2) ;\n"
                      " stb r1,3(r2) ;\n lhz r3,2(r2) ;\nlocations [0:r1; 0:r3; x]",
                      NULL, "0:r1=1; 0:r3=769; [x]=16909057;");
}

static const char two_sizes[] = "; exists (1:r=1)\n@x = global i64 0, align 8\n"
                                "define void @P0() {\n"
                                " store atomic i64 4294967297, ptr @x seq_cst, align 8\n"
                                " ret void\n}\ndefine void @P1() {\nCODE\n ret void\n}\n";

static void atomics_that_overlap_in_part_race_and_those_of_one_size_do_not_tear(void **state)
{
    static const CodeCase cases[] = {
        {"%r = load atomic i32, ptr @x seq_cst, align 4", "Sometimes race"},
        {"%r = load atomic i64, ptr @x monotonic, align 8\n"
         "%seen = icmp ne i64 %r, 0\n br i1 %seen, label %then, label %end\n"
         "then:\n fence acquire\n store i8 1, ptr @x\n br label %end\nend:",
         "1:r=0;\n1:r=4294967297;\nNever"},
    };
    assert_cases_in(two_sizes, cases);
    g_autoptr(GString) text = g_string_new(two_sizes);
    g_string_replace(text, "CODE", cases[1].code, 1);
    assert_verdict(text->str, "llvm", "Never");
    assert_verdict(text->str, "rc11", "Never");
    assert_check_says(text->str, "hsa", "does not say what is then atomic");
}

static void cutting_a_variable_does_not_strengthen_seq_cst(void **state)
{
    static const char text[] =
        "C t\n{ }\nP0(atomic_int *x) { atomic_store(x, 1);\n"
        " atomic_store_explicit(x, 2, memory_order_release); }\n"
        "P1(atomic_int *x, atomic_int *y) { int a = atomic_load_explicit(x, "
        "memory_order_acquire);\n"
        " int b = atomic_load(y); }\n"
        "P2(atomic_int *x, atomic_int *y) { atomic_store(y, 1); int c = atomic_load(x); }\n"
        "locations [x+2]\nexists (1:a=2 /\\ 1:b=0 /\\ 2:c=0)";
    assert_verdict(text, "rc11", "Sometimes");
    assert_verdict(text, "llvm", "Sometimes");
}

static void a_pointer_that_is_written_in_pieces_may_reach_any_variable(void **state)
{
    assert_verdict("; exists (x=1)\n@x = global i32 0\n@y = global i32 0\n@p = global ptr null\n"
                   "define void @P0() {\n store i32 0, ptr @p\n store ptr @x, ptr @p\n"
                   " %p = load ptr, ptr @p\n %none = icmp eq ptr %p, null\n"
                   " %q = select i1 %none, ptr @y, ptr %p\n store i32 1, ptr %q\n ret void\n}\n",
                   NULL, "Always");
}

static void values_and_accesses_have_up_to_128_bits(void **state)
{
    assert_check_says("C t\n{ }\nP0(__int128 *x) { *x = -5; }\nexists (x=-5)", NULL,
                      "[x]=-5;\nAlways");
    assert_check_says(
        "; exists (x=36893488147419103232)\n"
        "@x = global i128 18446744073709551615\n"
        "define void @P0() {\n %r = atomicrmw add ptr @x, i128 1 monotonic\n ret void\n}\n"
        "define void @P1() {\n"
        " %r = atomicrmw add ptr @x, i128 18446744073709551616 monotonic\n ret void\n}\n",
        NULL, "[x]=36893488147419103232;\nAlways");
    assert_check_says(
        "C t\n{ __int128 x = -2; }\nP0(__int128 *x) { *x = *x * 0x7fffffffffffffff * 4; }\n"
        "exists (x=-73786976294838206456)",
        NULL, "[x]=-73786976294838206456;\nAlways");
    assert_check_says("C t\n{ x = 18446744073709551616; }\nP0(long *x) { }\n", NULL,
                      "does not fit in 64 bits");
}

static const char record[] =
    "; locations [s]\n@s = global { i32, i16, i16, i64 } { i32 1, i16 2, i16 3, i64 4 }\n"
    "@t = global { i32, i16, i16, i64 } { i32 5, i16 6, i16 7, i64 8 }\n"
    "declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)\n"
    "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)\n"
    "define void @P0() {\n %at = getelementptr i8, ptr @s, i64 4\nCODE\n ret void\n}\n";

static void a_copy_a_fill_and_a_vector_may_cover_several_members(void **state)
{
    static const CodeCase cases[] = {
        {"call void @llvm.memset.p0.i64(ptr %at, i8 0, i64 11, i1 false)",
         "[s+0]=1; [s+4]=0; [s+6]=0; [s+8]=0;"},
        {"call void @llvm.memcpy.p0.p0.i64(ptr @s, ptr @t, i64 6, i1 false)",
         "[s+0]=5; [s+4]=6; [s+6]=3; [s+8]=4;"},
        {"store i8 0, ptr getelementptr (i8, ptr @s, i64 9)\n store i8 7, ptr @s",
         "[s+0]=7; [s+4]=2; [s+6]=3; [s+8]=4;"},
        {"store <2 x i32> <i32 9, i32 65538>, ptr @s", "[s+0]=9; [s+4]=2; [s+6]=1; [s+8]=4;"},
        {"store <4 x i32> <i32 9, i32 0, i32 0, i32 1>, ptr @s, align 8",
         "[s+0]=9; [s+4]=0; [s+6]=0; [s+8]=4294967296;"},
    };
    assert_cases_in(record, cases);
}

static void a_fill_covers_padding(void **state)
{
    assert_check_says("; locations [0:r]\n@u = global { i8, i32 } zeroinitializer\n"
                      "declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)\ndefine void @P0() {\n"
                      " call void @llvm.memset.p0.i64(ptr @u, i8 7, i64 8, i1 false)\n"
                      " %r = load i8, ptr getelementptr (i8, ptr @u, i64 3)\n ret void\n}\n",
                      NULL, "0:r=7;");
}

static void a_narrow_access_leaves_the_rest_of_a_final_value(void **state)
{
    assert_check_says("; locations [x]\n@x = global i32 256\n"
                      "define void @P0() {\n store i8 1, ptr @x\n ret void\n}\n",
                      NULL, "[x]=257;");
}

static void debug_information_names_the_members(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "t.c",
                  "struct { int count; struct { short key, value; } slots[2]; } s;\n"
                  "const char litmus[] = \"locations [s]\\nexists (s.count=0)\";\n"
                  "void P0(void) { __builtin_memset(&s, 1, sizeof s); }\n"
                  "void P1(void) { s.slots[1].value = 7; }\n");
    g_autofree char *command =
        g_strdup_printf("clang-" FENCELINE_LLVM_MAJOR " -g -O1 -S -emit-llvm -o '%s/t.ll' '%s/t.c'",
                        scratch->path, scratch->path);
    if (!g_spawn_command_line_sync(command, NULL, NULL, NULL, NULL))
        skip();
    g_autoptr(Run) run = run_fenceline(scratch->path, "check t.ll");
    assert_contains(run->out, "[s.slots[1].key]=257; [s.slots[1].value]=7;");
    assert_contains(run->out, "write to s.slots[1].value");
}

static void an_index_with_many_values_costs_no_location_for_each(void **state)
{
    static const char text[] =
        "; exists (1:r=7)\n@i = global i32 0\n@a = global [8000 x i32] zeroinitializer\n"
        "define void @P0() {\n store atomic i32 7999, ptr @i monotonic, align 4\n"
        " %low = getelementptr i8, ptr @i, i64 0\n store atomic i8 0, ptr %low monotonic, align 1\n"
        " %p = getelementptr i32, ptr @a, i32 7936\n"
        " store atomic i32 7, ptr %p monotonic, align 4\n ret void\n}\n"
        "define void @P1() {\n %n = load atomic i32, ptr @i monotonic, align 4\n"
        " %p = getelementptr i32, ptr @a, i32 %n\n"
        " %r = atomicrmw add ptr %p, i32 1 monotonic\n ret void\n}\n";
    assert_check_says(text, "sc", "1:r=0;\n1:r=7;\nSometimes");
}

TEST_SUITE(mixed, cmocka_unit_test(sc_gives_just_the_interleavings_of_bytes_and_aarch64_no_fewer),
           cmocka_unit_test(an_aligned_access_does_not_tear_and_an_unaligned_one_may),
           cmocka_unit_test(a_write_reaches_a_thread_whole),
           cmocka_unit_test(powerpc_puts_the_most_significant_piece_first),
           cmocka_unit_test(atomics_that_overlap_in_part_race_and_those_of_one_size_do_not_tear),
           cmocka_unit_test(values_and_accesses_have_up_to_128_bits),
           cmocka_unit_test(a_copy_a_fill_and_a_vector_may_cover_several_members),
           cmocka_unit_test(cutting_a_variable_does_not_strengthen_seq_cst),
           cmocka_unit_test(a_pointer_that_is_written_in_pieces_may_reach_any_variable),
           cmocka_unit_test(a_narrow_access_leaves_the_rest_of_a_final_value),
           cmocka_unit_test(a_fill_covers_padding),
           cmocka_unit_test(debug_information_names_the_members),
           cmocka_unit_test(an_index_with_many_values_costs_no_location_for_each))
