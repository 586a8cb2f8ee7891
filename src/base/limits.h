/* limits.h: the sizes beyond which input is refused. docs/commands.md lists them for users. */
#pragma once

enum {
    MAX_FILE_BYTES = 64 << 20,
    /* A litmus test or a cat file; also what the macros or the calls of a C test expand to. */
    MAX_SCRIPT_BYTES = 1 << 20,
    MAX_NESTING = 200,
    MAX_THREADS = 64,
    MAX_OBJECTS = 1024,
    MAX_OBJECT_BYTES = 1 << 15,
    MAX_EVENTS = 1024,
    MAX_UNROLL = 1000,
    /* A counted loop that can also be left early runs to its end if it has this many rounds. */
    MAX_TRIES = 16,
    /* Instructions of one thread, after unrolling. */
    MAX_STEPS = 200000,
    /* Operators in one instruction's expression, and in a chain of values computed from values. */
    MAX_EXPRESSION_SIZE = 4000,
    /* The formulas of one question to Z3, which take about a gigabyte. */
    MAX_FORMULAS = 3000000,
    MAX_STATES = 1000000,
    MAX_SWEEP_CELLS = 1000000,
    /* The states of one test that can be drawn. */
    MAX_STATE_WITNESSES = 1000,
    /* A cat model, as its functions and includes are expanded. */
    MAX_MODEL_DEPTH = 1000,
    MAX_MODEL_NODES = 10000,
    MAX_MODEL_STEPS = 500000,

    /* A whole program that is verified. */
    MAX_PROGRAM_THREADS = 8192,
    MAX_ALLOCATION_BYTES = 1 << 26,
    MAX_THREAD_GIGABYTES = 4,
    /* An allocation beyond this is never part of a thread's state, which is copied at each step. */
    MAX_PRIVATE_BYTES = 1 << 16,
    /* Past any of these four, an execution is cut: its events, the calls that are open at once, the
     * rounds of loops between two events, and how often a thread is in one state. */
    MAX_EXECUTION_EVENTS = 10000,
    MAX_CALL_DEPTH = 2000,
    MAX_QUIET_ROUNDS = 10000000,
    MAX_REPETITIONS = 16,
    /* How often a loop that ran past them may then go round again. */
    ROUNDS_OF_CUT_LOOP = 2,
    /* Of one operation, in a row. */
    MAX_SPURIOUS_FAILURES = 3,

    /* A kernel: a buffer whose contents are not given, and shared memory whose size is not. */
    MAX_BUFFER_BYTES = 1 << 24,
    MAX_DYNAMIC_SHARED_BYTES = 227 << 10,
    /* The different sets of threads that one thread meets at barriers and shuffles. */
    MAX_BARRIER_SETS = 16,
};
