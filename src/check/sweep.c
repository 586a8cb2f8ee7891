#include "check/sweep.h"

#include "base/limits.h"
#include "base/parallel.h"

/* A task makes one encoding for this many cells. */
enum { CELLS_PER_TASK = 256 };

static void clear_result(void *data)
{
    outcomes_free(((CellResult *)data)->outcomes);
}

Sweep *sweep_new(const Test *test, ModelLibrary *library, const SweepOptions *options,
                 GError **error)
{
    g_autoptr(Sweep) sweep = g_new(Sweep, 1);
    *sweep = (Sweep){arena_new(), .options = options->check,
                     .results = g_array_new(FALSE, FALSE, sizeof(CellResult)),
                     .weakest = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(sweep->results, clear_result);
    Pairing pairing;
    if (!sites_find(sweep->arena, test->program, &options->sites, &sweep->sites, error) ||
        !test_pair(test, library, options->model, &pairing, error))
        return NULL;
    sweep->model = pairing.model;
    sweep->options.mapping = pairing.mapping;
    sweep->graph =
        graph_build(test->program,
                    &(GraphOptions){options->check.unroll, pairing.mapping, sweep->sites.varied,
                                    sweep->sites.count, .finds_hangs = true,
                                    .scheduler = options->check.scheduler},
                    error);
    if (!sweep->graph || !check_sizes(sweep->graph, sweep->model, error))
        return NULL;
    sweep->enumerator = enumerator_new(sweep->graph, sweep->model, &sweep->options);
    return g_steal_pointer(&sweep);
}

void sweep_free(Sweep *sweep)
{
    if (!sweep)
        return;
    g_ptr_array_unref(sweep->weakest);
    g_array_unref(sweep->results);
    outcomes_free(sweep->as_written);
    enumerator_free(sweep->enumerator);
    graph_free(sweep->graph);
    arena_free(sweep->arena);
    g_free(sweep);
}

bool sweep_count_cells(const Sweep *sweep, size_t *count, GError **error)
{
    double combinations = sites_combinations(&sweep->sites);
    const Source *source = sweep->graph->program->source;
    if (combinations > MAX_SWEEP_CELLS)
        return fail_in(error, ERROR_LIMIT, source ? source->path : NULL,
                       "%.10g combinations are more than the limit of %d for a listing; --weakest "
                       "finds the weakest safe ones without it, and --vary picks fewer sites",
                       combinations, MAX_SWEEP_CELLS);
    *count = (size_t)combinations;
    return true;
}

static GBytes *key_of_states(const Outcomes *outcomes)
{
    GByteArray *key = g_byte_array_new();
    g_byte_array_append(key, (const guint8 *)&outcomes->states->len, sizeof(guint));
    for (unsigned i = 0; i < outcomes->states->len; i++) {
        const State *state = outcomes->states->pdata[i];
        g_byte_array_append(key, (const guint8 *)state->values, sizeof(Bits) * state->value_count);
    }
    return g_byte_array_free_to_bytes(key);
}

static GBytes *key_of_result(const Outcomes *outcomes)
{
    GByteArray *key = g_bytes_unref_to_array(key_of_states(outcomes));
    const guint8 facts[] = {outcomes->status, outcomes->has_thin_air, outcomes->can_finish,
                            outcomes->hang != NULL};
    g_byte_array_append(key, facts, sizeof facts);
    for (unsigned i = 0; i < outcomes->flags->len; i++)
        g_byte_array_append(key,
                            (const guint8 *)&g_array_index(outcomes->flags, RaisedFlag, i).flag,
                            sizeof(void *));
    return g_byte_array_free_to_bytes(key);
}

static GHashTable *numbering_new(void)
{
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

/* Numbers keys from 0 in the order of their first appearance. Takes the key. */
static unsigned number_of(GHashTable *numbering, GBytes *key)
{
    void *number = NULL;
    if (!g_hash_table_lookup_extended(numbering, key, NULL, &number))
        number = GUINT_TO_POINTER(g_hash_table_size(numbering));
    g_hash_table_insert(numbering, key, number);
    return GPOINTER_TO_UINT(number);
}

/* Keeps the result if it is new, and otherwise frees it. Returns its index in `results`. */
static unsigned keep_once(GArray *results, GHashTable *numbering, CellResult result)
{
    unsigned number = number_of(numbering, key_of_result(result.outcomes));
    if (number == results->len)
        g_array_append_val(results, result);
    else
        outcomes_free(result.outcomes);
    return number;
}

typedef struct {
    Sweep *sweep;
    GHashTable *result_numbers;
    SweepProgress progress;
    void *context;
    GError *error;
    int has_failed;
} Listing;

/* A task's cells are numbered by its own `results` until they are merged. */
typedef struct {
    size_t begin;
    size_t end;
    GArray *results;
    GError *error;
} Part;

static void *list_part(size_t index, void *context)
{
    Listing *listing = context;
    const Sweep *sweep = listing->sweep;
    size_t begin = sweep->begin + index * CELLS_PER_TASK;
    Part *part = g_new(Part, 1);
    *part = (Part){begin, begin, g_array_new(FALSE, FALSE, sizeof(CellResult))};
    g_autoptr(Enumerator) enumerator = enumerator_clone(sweep->enumerator, &sweep->options);
    g_autoptr(GHashTable) numbering = numbering_new();
    g_autofree unsigned *choice = g_new(unsigned, sweep->sites.count);
    for (; part->end < MIN(begin + CELLS_PER_TASK, sweep->end); part->end++) {
        if (g_atomic_int_get(&listing->has_failed))
            break;
        sites_choice_at(&sweep->sites, part->end, choice);
        Outcomes *outcomes = enumerator_run(enumerator, choice, &part->error);
        if (!outcomes)
            break;
        sweep->cells[part->end - sweep->begin] =
            keep_once(part->results, numbering, (CellResult){outcomes, part->end});
    }
    return part;
}

static void merge_part(size_t index G_GNUC_UNUSED, void *result, void *context)
{
    Listing *listing = context;
    Sweep *sweep = listing->sweep;
    g_autofree Part *part = result;
    g_autofree unsigned *merged = g_new0(unsigned, part->results->len + 1);
    for (unsigned i = 0; i < part->results->len; i++)
        merged[i] = keep_once(sweep->results, listing->result_numbers,
                              g_array_index(part->results, CellResult, i));
    g_array_unref(part->results);
    for (size_t cell = part->begin - sweep->begin; cell < part->end - sweep->begin; cell++)
        sweep->cells[cell] = merged[sweep->cells[cell]];
    if (part->error && !listing->error) {
        listing->error = g_steal_pointer(&part->error);
        g_atomic_int_set(&listing->has_failed, true);
    }
    g_clear_error(&part->error);
    if (listing->progress)
        listing->progress(part->end - sweep->begin, sweep->end - sweep->begin, listing->context);
}

void sweep_note_doubts(Sweep *sweep, const Outcomes *outcomes)
{
    sweep->status = MAX(sweep->status, outcomes->status);
    sweep->cut = sweep->cut ? sweep->cut : outcomes->cut;
    sweep->has_unfinished_choice |= outcomes->status != OUTCOMES_TIMED_OUT &&
                                    !outcomes->can_finish && !outcomes_are_unsafe(outcomes);
}

bool sweep_list(Sweep *sweep, size_t begin, size_t end, unsigned jobs, SweepProgress progress,
                void *context, GError **error)
{
    sweep->begin = begin;
    sweep->end = end;
    sweep->cells = ARENA_NEW(sweep->arena, unsigned, end - begin);
    g_autoptr(GHashTable) result_numbers = numbering_new();
    Listing listing = {sweep, result_numbers, progress, context};
    parallel_in_order((end - begin + CELLS_PER_TASK - 1) / CELLS_PER_TASK, jobs, list_part,
                      merge_part, &listing);
    if (listing.error) {
        g_propagate_error(error, listing.error);
        return false;
    }
    g_autoptr(GHashTable) state_sets = numbering_new();
    for (unsigned i = 0; i < sweep->results->len; i++) {
        CellResult *result = &g_array_index(sweep->results, CellResult, i);
        sweep_note_doubts(sweep, result->outcomes);
        if (result->outcomes->status != OUTCOMES_TIMED_OUT)
            result->state_set = number_of(state_sets, key_of_states(result->outcomes));
    }
    sweep->state_set_count = g_hash_table_size(state_sets);
    return true;
}

bool sweep_cell_is_written(const Sweep *sweep, size_t cell)
{
    g_autofree unsigned *choice = g_new(unsigned, sweep->sites.count);
    sites_choice_at(&sweep->sites, cell, choice);
    bool is_written = true;
    for (unsigned i = 0; i < sweep->sites.count; i++)
        is_written &= choice[i] == sweep->sites.items[i].written;
    return is_written;
}

bool sweep_cell_is_weakest(const Sweep *sweep, size_t cell)
{
    bool is_weakest = false;
    for (unsigned i = 0; i < sweep->weakest->len; i++)
        is_weakest |= sites_cell_of(&sweep->sites, sweep->weakest->pdata[i]) == cell;
    return is_weakest;
}

bool sweep_can_fail(const Sweep *sweep)
{
    bool has_races = false;
    for (unsigned i = 0; i < sweep->model->flag_count; i++)
        has_races |= sweep->model->flags[i].is_race;
    return has_races || sweep->graph->program->condition || sweep->graph->stalls->len > 0;
}

bool sweep_model_has_scopes(const Sweep *sweep)
{
    for (unsigned id = 0; id < sweep->model->node_count; id++) {
        const Node *node = sweep->model->nodes[id];
        for (Scope scope = SCOPE_SINGLETHREAD; node->kind == NODE_TAG && scope < SCOPE_COUNT;
             scope++) {
            if (node->tag == g_quark_from_static_string(scope_tag_name(scope)))
                return true;
        }
    }
    return false;
}
