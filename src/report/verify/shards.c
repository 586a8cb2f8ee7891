#include "report/verify/shards.h"

#include "report/json.h"

#include <inttypes.h>
#include <string.h>

static uint64_t add_formula(uint64_t digest, const Expr *formula)
{
    digest = hash_step(hash_step(digest + 1, formula->op), (uint64_t)formula->value);
    for (unsigned i = 0; i < operator_arity(formula->op); i++)
        digest = add_formula(digest, formula->operands[i]);
    return digest;
}

static uint64_t add_operation(uint64_t digest, const CodeOp *op)
{
    const unsigned fields[] = {op->kind,
                               op->flags,
                               op->a,
                               op->b,
                               op->c,
                               op->width,
                               op->operator,
                               op->target,
                               op->ordering,
                               op->failure_ordering,
                               op->scope,
                               op->marks};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        digest = hash_step(digest + 1, fields[i]);
    for (unsigned i = 0; i < op->argument_count; i++)
        digest = hash_step(digest + 1, op->arguments[i]);
    return op->formula ? add_formula(digest, op->formula) : digest;
}

/* Equal wherever the same program is compiled, which the text of its IR is not. */
static uint64_t digest_of(const ExploreOptions *options)
{
    const Bytecode *code = options->run.code;
    uint64_t digest = hash_step(g_str_hash(FENCELINE_VERSION), options->run.unroll);
    for (unsigned i = 0; i < code->functions->len; i++) {
        const CodeFunction *function = code->functions->pdata[i];
        for (unsigned j = 0; j < function->op_count; j++)
            digest = add_operation(digest, &function->ops[j]);
    }
    for (unsigned i = 0; i < code->constants->len; i++)
        digest = hash_step(digest + 1, (uint64_t)g_array_index(code->constants, Datum, i).bits);
    for (unsigned i = 0; i < code->globals->len; i++) {
        const CodeGlobal *global = code->globals->pdata[i];
        for (uint64_t byte = 0; global->initial && byte < global->bytes; byte++)
            digest = hash_step(digest + 1, global->initial[byte]);
    }
    return digest;
}

static void set_digest(json_t *object, const char *key, uint64_t digest)
{
    json_object_set_new(object, key, json_sprintf("%016" PRIx64, digest));
}

void shard_describe(json_t *line, Shard shard, const Verification *verification, const char *report,
                    const char *warnings)
{
    json_t *object = json_pack("{sisi}", "index", shard.index + 1, "count", shard.count);
    json_object_set_new(line, "shard", object);
    json_set_text(object, "report", report);
    json_set_text(object, "warnings", warnings);
    if (!verification)
        return;
    const Exploration *exploration = &verification->exploration;
    set_digest(object, "program", digest_of(&verification->options));
    if (exploration->is_partial)
        set_digest(object, "division", exploration->division);
    const GArray *path = exploration->finding ? exploration->finding_path : exploration->cut_path;
    if (!path)
        return;
    json_t *ways = json_array();
    for (unsigned i = 0; i < path->len; i++)
        json_array_append_new(ways, json_integer(g_array_index(path, uint32_t, i)));
    json_object_set_new(object, "path", ways);
}

static json_t *shard_field(const json_t *line, const char *key)
{
    return json_object_get(json_object_get(line, "shard"), key);
}

static const char *text_of(const json_t *line, const char *key)
{
    return json_string_value(json_object_get(line, key));
}

static bool has_status(const json_t *line, const char *status)
{
    return g_str_equal(text_of(line, "status"), status);
}

static bool is_of_a_shard(json_t *line)
{
    const char *text = NULL, *status = NULL;
    json_int_t index = 0, count = 0, number = 0;
    json_t *fault = NULL;
    if (json_unpack(line, "{ssssss s{sIsIssss}}", "file", &text, "model", &text, "status", &status,
                    "shard", "index", &index, "count", &count, "report", &text, "warnings",
                    &text) ||
        index < 1 || index > count)
        return false;
    if (g_str_equal(status, "error"))
        return true;
    return !json_unpack(line, "{sIsIso}", "executions", &number, "blocked", &number, "fault",
                        &fault) &&
           (json_is_object(fault) ||
            g_strv_contains((const char *const[]){"partial", "bounded", "timeout", NULL}, status));
}

bool shards_read(const Source *source, json_t *programs, GError **error)
{
    if (!source_require_text(source, error))
        return false;
    g_auto(GStrv) texts = g_strsplit(source->text, "\n", -1);
    for (unsigned i = 0; texts[i]; i++) {
        if (!*g_strstrip(texts[i]))
            continue;
        json_auto_t *line = json_loads(texts[i], 0, NULL);
        if (!is_of_a_shard(line))
            return fail_in(error, ERROR_INPUT, source->path,
                           "line %u is not from 'fenceline verify --json --shard'", i + 1);
        g_autofree char *key =
            g_strconcat(text_of(line, "file"), "\n", text_of(line, "model"), NULL);
        if (!json_object_get(programs, key))
            json_object_set_new(programs, key, json_array());
        json_array_append(json_object_get(programs, key), line);
    }
    return true;
}

static bool agree_on(const json_t *lines, const char *key)
{
    const json_t *known = NULL;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *value = shard_field(json_array_get(lines, i), key);
        if (known && value && !json_equal(known, value))
            return false;
        known = value ? value : known;
    }
    return true;
}

static bool require_each_once(const json_t *lines, GError **error)
{
    const char *file = text_of(json_array_get(lines, 0), "file");
    if (!agree_on(lines, "count") || !agree_on(lines, "program") || !agree_on(lines, "division"))
        return fail_in(error, ERROR_INPUT, file,
                       "its shards are of different runs: they need the same program, model, "
                       "options and tools");
    json_int_t count = json_integer_value(shard_field(json_array_get(lines, 0), "count"));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        json_int_t index = json_integer_value(shard_field(json_array_get(lines, i), "index"));
        if (!g_hash_table_add(seen, GSIZE_TO_POINTER(index)))
            return fail_in(error, ERROR_INPUT, file, "shard %lld/%lld is given twice", index,
                           count);
    }
    for (json_int_t index = 1; index <= count; index++) {
        if (!g_hash_table_contains(seen, GSIZE_TO_POINTER(index)))
            return fail_in(error, ERROR_INPUT, file, "shard %lld/%lld is missing", index, count);
    }
    return true;
}

/* The first of these that some shard has decides the result. */
typedef enum {
    RANK_FAULT_OF_WHOLE,
    RANK_FAULT,
    RANK_WHOLE,
    RANK_TIMED_OUT,
    RANK_BOUNDED,
    RANK_PARTIAL
} Rank;

static Rank rank_of(const json_t *line)
{
    bool is_whole = !shard_field(line, "division");
    if (has_status(line, "error") || json_is_object(json_object_get(line, "fault")))
        return is_whole ? RANK_FAULT_OF_WHOLE : RANK_FAULT;
    return has_status(line, "timeout")   ? RANK_TIMED_OUT
           : is_whole                    ? RANK_WHOLE
           : has_status(line, "bounded") ? RANK_BOUNDED
                                         : RANK_PARTIAL;
}

/* In the order of the search. A fault that has no path was found after the search had ended. */
static bool comes_before(const json_t *line, const json_t *other)
{
    const json_t *left = shard_field(line, "path"), *right = shard_field(other, "path");
    if (rank_of(line) != rank_of(other))
        return rank_of(line) < rank_of(other);
    if (!left || !right)
        return left;
    for (size_t i = 0; i < MIN(json_array_size(left), json_array_size(right)); i++) {
        json_int_t one = json_integer_value(json_array_get(left, i));
        json_int_t two = json_integer_value(json_array_get(right, i));
        if (one != two)
            return one < two;
    }
    return json_array_size(left) < json_array_size(right);
}

static void add_new_members(json_t *all, const json_t *more)
{
    for (size_t i = 0; i < json_array_size(more); i++) {
        bool is_known = false;
        for (size_t j = 0; j < json_array_size(all); j++)
            is_known |= json_equal(json_array_get(all, j), json_array_get(more, i));
        if (!is_known)
            json_array_append(all, json_array_get(more, i));
    }
}

static void add_shard(json_t *sum, const json_t *line)
{
    for (const char *const *key = (const char *const[]){"executions", "blocked", NULL}; *key;
         key++) {
        uint64_t total = (uint64_t)json_integer_value(json_object_get(sum, *key)) +
                         (uint64_t)json_integer_value(json_object_get(line, *key));
        json_integer_set(json_object_get(sum, *key), (json_int_t)total);
    }
    for (const char *const *key =
             (const char *const[]){"omits_load_buffering", "widens_atomics", NULL};
         *key; key++) {
        if (json_is_true(json_object_get(line, *key)))
            json_object_set_new(sum, *key, json_true());
    }
    add_new_members(json_object_get(sum, "load_buffering"),
                    json_object_get(line, "load_buffering"));
}

static char *describe_without_fault(const json_t *line)
{
    GString *text = g_string_new(NULL);
    VerifiedStatus status = has_status(line, "timeout")   ? VERIFIED_TIMED_OUT
                            : has_status(line, "bounded") ? VERIFIED_BOUNDED
                                                          : VERIFIED_COMPLETE;
    program_append_clean(text, text_of(line, "file"), text_of(line, "model"), status,
                         (uint64_t)json_integer_value(json_object_get(line, "executions")));
    program_append_caveats(text, line);
    return g_string_free(text, false);
}

bool shards_join(const json_t *lines, JoinedShards *joined, GError **error)
{
    if (!require_each_once(lines, error))
        return false;
    const json_t *first = json_array_get(lines, 0);
    for (size_t i = 1; i < json_array_size(lines); i++)
        first = comes_before(json_array_get(lines, i), first) ? json_array_get(lines, i) : first;
    Rank rank = rank_of(first);
    json_t *sum = joined->line = json_deep_copy(first);
    json_object_del(sum, "shard");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        if (line != first && rank != RANK_WHOLE && rank != RANK_FAULT_OF_WHOLE &&
            !has_status(first, "error"))
            add_shard(sum, line);
    }
    if (has_status(sum, "partial"))
        json_set_text(sum, "status", verified_status_name(VERIFIED_COMPLETE));
    joined->report = rank <= RANK_FAULT ? g_strdup(json_string_value(shard_field(first, "report")))
                                        : describe_without_fault(sum);
    bool is_vacuous = has_status(sum, "complete") && rank > RANK_FAULT &&
                      !json_integer_value(json_object_get(sum, "executions"));
    joined->warnings = g_strconcat(
        json_string_value(shard_field(first, "warnings")), is_vacuous ? text_of(sum, "file") : "",
        is_vacuous ? ": warning: " NO_EXECUTION_FINISHES "\n" : "", NULL);
    return true;
}

void joined_shards_clear(JoinedShards *joined)
{
    json_decref(joined->line);
    g_free(joined->report);
    g_free(joined->warnings);
}
