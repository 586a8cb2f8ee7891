/* What only the threads of a kernel do: meet at barriers, use their group's memory, and get
 * suspended.
 *
 * A barrier is made of accesses that every model knows. Each instance has a hidden word. Its
 * threads update that in the order of their indices, each waiting for its turn, and then all read
 * the last update. So there is only one way to run them. Each update acquires as well as releases,
 * since the search cannot prune by the release sequences of some models. */
#include "explore/run/interpreter.h"

#include "base/limits.h"

enum { WORD_BYTES = 8, TALLY_BYTES = 16, SCOPE_SHIFT = 56, FIRST_SHIFT = 32, NUMBER_SHIFT = 32 };
/* A loop's counter has the rounds since the loop was entered in its high half. */
enum { ROUNDS_SHIFT = 64 };

typedef enum { PHASE_POST, PHASE_TAKE_TURN, PHASE_ARRIVE, PHASE_LEAVE, PHASE_FETCH } Phase;

typedef struct {
    Interpreter *interpreter;
    const CodeOp *op;
    /* The threads that meet are those of the range, or in a wavefront those of `lanes`. */
    ThreadRange range;
    uint64_t lanes;
    unsigned rank;
    unsigned count;
    /* These two name the instance. */
    uint64_t round;
    uint64_t identity;
} Meeting;

static const Launch *launch_of(const Interpreter *interpreter)
{
    return interpreter->options->code->launch;
}

static unsigned own_index(const Interpreter *interpreter)
{
    return launch_index_of(interpreter->thread);
}

static bool find_members(Meeting *meeting, Datum lanes)
{
    Interpreter *interpreter = meeting->interpreter;
    meeting->range =
        launch_range(launch_of(interpreter), own_index(interpreter), meeting->op->scope);
    meeting->rank = own_index(interpreter) - meeting->range.first;
    meeting->count = meeting->range.count;
    if (meeting->op->scope != SCOPE_WAVEFRONT)
        return true;
    if (lanes.undefined)
        return memory_misuse(interpreter, "use of an uninitialised mask", NULL, (Datum){0});
    meeting->lanes = (uint64_t)(lanes.bits & width_mask(meeting->count));
    if (!(meeting->lanes >> meeting->rank & 1)) {
        interpreter_stop(interpreter, ACTION_FAILS, "a thread is not in the mask that it gives");
        interpreter->action.purpose = PURPOSE_BARRIER;
        return false;
    }
    meeting->count = (unsigned)__builtin_popcountll(meeting->lanes);
    meeting->rank =
        (unsigned)__builtin_popcountll(meeting->lanes & (uint64_t)width_mask(meeting->rank));
    return true;
}

/* A thread counts its meetings with each set of threads in a variable of its own. A tally has the
 * lanes in its low half, and the scope and the count in its high half. */
static bool find_tally(const Meeting *meeting, Landing *landing, Datum *tally)
{
    static const CodeGlobal tallies = {
        .bytes = (uint64_t)MAX_BARRIER_SETS * TALLY_BYTES, .address = 1, .is_thread_local = true};
    Interpreter *interpreter = meeting->interpreter;
    uint64_t address = 0;
    if (!memory_thread_local(interpreter, &tallies, &address) ||
        !memory_resolve(interpreter, (Datum){address}, tallies.bytes, TO_WRITE, false, landing))
        return false;
    Bits key = (Bits)meeting->op->scope << (64 + SCOPE_SHIFT) | meeting->lanes;
    for (unsigned offset = 0; offset < tallies.bytes; offset += TALLY_BYTES) {
        *tally = contents_read(landing->contents, tallies.bytes, offset, TALLY_BYTES);
        tally->bits = tally->bits ? tally->bits : key;
        landing->range.offset = offset;
        if ((tally->bits & ~((Bits)UINT32_MAX << 64)) == key)
            return true;
    }
    return interpreter_stop(interpreter, ACTION_REFUSED,
                            "a thread may meet at most %d different sets of threads",
                            MAX_BARRIER_SETS);
}

/* Word 0 is the barrier's own, and word n + 1 has what lane n gives to a shuffle. */
static const MemoryLocation *hidden_word(const Meeting *meeting, unsigned word)
{
    Registry *registry = meeting->interpreter->registry;
    uint64_t address =
        registry_side_word(registry, meeting->round, hash_step(meeting->identity, word));
    return registry_locate(registry,
                           &(ByteRange){registry_find(registry, address), 0, WORD_BYTES, true}, 0);
}

/* The scope is the widest, so that the accesses never race. They reach only the barrier's threads
 * all the same. Those of a vote or a shuffle are hidden from the model. */
static bool access_word(const Meeting *meeting, Role role, unsigned word, unsigned awaited,
                        Datum value)
{
    Interpreter *interpreter = meeting->interpreter;
    bool reads = role == ROLE_LOAD || role == ROLE_RMW_READ;
    Ordering ordering = meeting->op->ordering == ORDER_MONOTONIC ? ORDER_MONOTONIC
                        : role == ROLE_LOAD                      ? ORDER_ACQUIRE
                        : role == ROLE_STORE                     ? ORDER_RELEASE
                                                                 : ORDER_ACQ_REL;
    Action action = {reads ? ACTION_READ : ACTION_WRITE,
                     PURPOSE_BARRIER,
                     .is_update = role == ROLE_RMW_WRITE,
                     .awaited_writes = awaited,
                     .lanes = meeting->lanes,
                     .location = hidden_word(meeting, word),
                     .value = value};
    if (!action.location)
        return interpreter_stop(interpreter, ACTION_ABANDONED, "outdated");
    action.class = CLASS_UNSEEN;
    if (!(meeting->op->flags & CODE_EXCHANGES) &&
        !interpreter_classify(
            interpreter, (EventClass){role, ordering, SCOPE_SYSTEM, .marks = meeting->op->marks},
            &action.class))
        return false;
    action.load_class = action.class;
    return interpreter_perform(interpreter, &action);
}

static bool run_phase(const Meeting *meeting, const Datum *operands)
{
    Interpreter *interpreter = meeting->interpreter;
    Datum *held = &interpreter->progress.loaded;
    bool shuffles = meeting->op->flags & CODE_SHUFFLES;
    Datum vote = shuffles ? (Datum){0} : operands[1];
    Datum lane = {(uint32_t)operands[2].bits, operands[2].undefined};
    switch ((Phase)interpreter->progress.done) {
    case PHASE_POST:
        return !shuffles ||
               access_word(meeting, ROLE_STORE, own_index(interpreter) - meeting->range.first + 1,
                           0, operands[1]);
    case PHASE_TAKE_TURN:
        if (!access_word(meeting, ROLE_RMW_READ, 0, meeting->rank, (Datum){0}))
            return false;
        *held = interpreter->answer.undefined || vote.undefined
                    ? (Datum){0, UINT64_MAX}
                    : (Datum){(uint64_t)(interpreter->answer.bits + vote.bits)};
        return true;
    case PHASE_ARRIVE:
        return access_word(meeting, ROLE_RMW_WRITE, 0, 0, *held);
    case PHASE_LEAVE:
        if (!access_word(meeting, ROLE_LOAD, 0, meeting->count, (Datum){0}))
            return false;
        *held = shuffles ? (Datum){0, UINT64_MAX} : interpreter->answer;
        return true;
    default:
        if (!shuffles || lane.undefined || lane.bits >= meeting->range.count ||
            !(meeting->lanes >> lane.bits & 1))
            return true;
        if (!access_word(meeting, ROLE_LOAD, (unsigned)lane.bits + 1, 1, (Datum){0}))
            return false;
        *held = interpreter->answer;
        return true;
    }
}

static Datum *counters_of(const Interpreter *interpreter, const CallFrame *frame)
{
    return &g_array_index(interpreter->registers, Datum,
                          frame->base + frame->function->parameter_count);
}

void kernel_count_round(Interpreter *interpreter, const CodeOp *loop)
{
    const CallFrame *frame = interpreter_frame(interpreter);
    Datum *counters = counters_of(interpreter, frame);
    for (uint64_t loops = loop->barrier_loops; loops; loops &= loops - 1) {
        unsigned index = (unsigned)__builtin_ctzll(loops);
        bool is_own = index == loop->result - frame->function->parameter_count;
        counters[index].bits = is_own ? counters[index].bits + ((Bits)1 << ROUNDS_SHIFT)
                                      : (uint64_t)counters[index].bits;
    }
}

/* The calls that lead to the operation in hand, and the round of each loop about them. */
static uint64_t place_in_code(const Interpreter *interpreter)
{
    uint64_t place = 0;
    for (unsigned i = 0; i < interpreter->frames->len; i++) {
        const CallFrame *frame = &g_array_index(interpreter->frames, CallFrame, i);
        place = hash_step(place, (uintptr_t)frame->op);
        for (uint64_t loops = frame->op->barrier_loops; loops; loops &= loops - 1)
            place = hash_step(
                place, (uint64_t)(counters_of(interpreter, frame)[__builtin_ctzll(loops)].bits >>
                                  ROUNDS_SHIFT));
    }
    return place;
}

/* Threads that come to different barriers use different words, and so wait for ever. */
bool kernel_meet(Interpreter *interpreter, const CodeOp *op, const Datum *operands, Datum *result)
{
    Meeting meeting = {interpreter, op};
    Landing landing;
    Datum tally;
    if (!find_members(&meeting, operands[0]) || !find_tally(&meeting, &landing, &tally))
        return false;
    if (op->scope == SCOPE_AGENT && launch_of(interpreter)->scheduler != SCHEDULER_FAIR)
        registry_note_cooperation(interpreter->registry);
    uint64_t kind = hash_step(op->flags & CODE_IS_ALIGNED ? place_in_code(interpreter) : op->flags,
                              (uint64_t)operands[2].bits >>
                                  (op->flags & CODE_SHUFFLES ? NUMBER_SHIFT : 0) << NUMBER_SHIFT);
    meeting.round = (uint64_t)(tally.bits >> 64) | (uint64_t)meeting.range.first << FIRST_SHIFT;
    meeting.identity = hash_step(hash_step(hash_step(1, meeting.lanes), kind), op->ordering);
    for (; interpreter->progress.done <= PHASE_FETCH; interpreter->progress.done++) {
        if (!run_phase(&meeting, operands))
            return false;
    }
    tally.bits += (Bits)1 << 64;
    contents_write(landing.contents, landing.range.bytes, landing.range.offset, TALLY_BYTES, tally);
    *result = interpreter->progress.loaded;
    interpreter->progress = (AccessProgress){0};
    return true;
}

Datum kernel_shared_address(const CodeGlobal *variable, Datum address, unsigned group)
{
    return (Datum){address.bits - variable->address + variable->copies[group]->address};
}

unsigned kernel_own_group(const Interpreter *interpreter)
{
    return own_index(interpreter) / launch_group_size(launch_of(interpreter));
}

bool kernel_find_shared(Interpreter *interpreter, const Datum *operands, Datum *result)
{
    const Allocation *allocation = registry_find(interpreter->registry, (uint64_t)operands[0].bits);
    if (!allocation || !allocation->global || !allocation->global->copies ||
        operands[1].bits >= launch_group_count(launch_of(interpreter)))
        return memory_misuse(interpreter, "mapping of a pointer that is not into shared memory",
                             NULL, operands[0]);
    *result = kernel_shared_address(allocation->global, operands[0], (unsigned)operands[1].bits);
    return true;
}

/* A thread that waits for anything but an atomic write is in a race, so no other place to stop
 * matters. The first cluster is never suspended. */
bool kernel_keep_running(Interpreter *interpreter, const CodeOp *op)
{
    const Launch *launch = launch_of(interpreter);
    bool may_write =
        op->kind == CODE_STORE || op->kind == CODE_UPDATE || op->kind == CODE_COMPARE_EXCHANGE;
    if (launch->scheduler != SCHEDULER_HSA || !may_write || !ordering_is_atomic(op->ordering) ||
        interpreter->progress.copied || registry_is_cooperative(interpreter->registry) ||
        !launch_range(launch, own_index(interpreter), SCOPE_CLUSTER).first)
        return true;
    if (!interpreter_perform(
            interpreter, &(Action){ACTION_CHOOSE, PURPOSE_SCHEDULE, CLASS_UNSEEN, .choices = 2}))
        return false;
    /* An atomic access has no other use for this count, and clears it when it is done. */
    interpreter->progress.copied = 1;
    return !interpreter->variant || interpreter_stop(interpreter, ACTION_SUSPENDED, "suspended");
}
