#include "report/text/check_report.h"

#include "base/format.h"
#include "report/text/columns.h"
#include "report/text/hang.h"
#include "report/text/race.h"
#include "report/text/states.h"

static const struct {
    const char *claim;
    const char *keyword;
} quantifiers[] = {
    [QUANTIFIER_FORALL] = {"Required", "forall"},
    [QUANTIFIER_EXISTS] = {"Allowed", "exists"},
    [QUANTIFIER_NOT_EXISTS] = {"Forbidden", "~exists"},
};

void check_append_condition(GString *out, const Program *program)
{
    g_autofree char *condition = program_format_proposition(program, program->condition);
    format_append(out, "Condition %s (%s)\n", quantifiers[program->quantifier].keyword, condition);
}

void check_append_slips(GString *out, const Program *program)
{
    for (unsigned i = 0; i < program->warnings->len; i++)
        format_append(out, "%s\n", (const char *)program->warnings->pdata[i]);
}

void check_append_remarks(GString *out, const Outcomes *outcomes, const char *model)
{
    if (!outcomes->can_finish && outcomes->status != OUTCOMES_TIMED_OUT)
        format_append(out, "Undecided%s%s: no execution finishes\n", model ? " under " : "",
                      model ? model : "");
    if (outcomes->has_thin_air)
        format_append(out,
                      "Thin air%s%s: a value can justify itself, and so be anything; only "
                      "some such states are listed\n",
                      model ? " under " : "", model ? model : "");
    for (unsigned i = 0; i < outcomes->flags->len; i++) {
        const RaisedFlag *raised = &g_array_index(outcomes->flags, RaisedFlag, i);
        g_autofree char *description = flag_description(raised);
        if (!description && !model)
            continue;
        format_append(out, "%s (%s)%s%s%s%s\n", raised->flag->is_race ? "Race" : "Raised",
                      raised->flag->name, model ? " under " : "", model ? model : "",
                      description ? ": " : "", description ? description : "");
    }
    g_autofree char *hang = hang_description(outcomes);
    if (hang)
        format_append(out, "Hang%s%s: %s\n", model ? " under " : "", model ? model : "", hang);
    else if (!model && outcomes->graph->options.finds_hangs)
        g_string_append(out, outcomes->status == OUTCOMES_COMPLETE
                                 ? "No hang\n"
                                 : "No hang within the unroll bound\n");
}

static unsigned count_satisfying(const Outcomes *outcomes)
{
    unsigned count = 0;
    for (unsigned i = 0; i < outcomes->states->len; i++)
        count += ((const State *)outcomes->states->pdata[i])->satisfies_condition;
    return count;
}

void check_append_text(GString *out, const Outcomes *outcomes)
{
    const Program *program = outcomes->graph->program;
    format_append(out, "Test %s %s\n", program->name, quantifiers[program->quantifier].claim);
    if (outcomes->status == OUTCOMES_TIMED_OUT) {
        g_string_append(out, "Timeout\n");
        return;
    }
    unsigned satisfying = outcomes->can_satisfy;
    unsigned violating = outcomes->can_violate;
    if (outcomes->states) {
        satisfying = count_satisfying(outcomes);
        violating = outcomes->states->len - satisfying;
        format_append(out, "States %u\n", outcomes->states->len);
        states_append(out, outcomes, STATE_AS_HERD, "\n");
        g_string_append(out, outcomes->states->len > 0 ? "\n" : "");
    }
    format_append(out, "%s%s\n", outcomes->status == OUTCOMES_BOUNDED ? "Loop " : "",
                  outcomes_ok(outcomes) ? "Ok" : "No");
    bool is_negated = program->quantifier == QUANTIFIER_NOT_EXISTS;
    if (outcomes->states)
        format_append(out, "Witnesses\nPositive: %u Negative: %u\n",
                      is_negated ? violating : satisfying, is_negated ? satisfying : violating);
    for (unsigned i = 0; i < outcomes->flags->len; i++)
        format_append(out, "Flag %s\n", g_array_index(outcomes->flags, RaisedFlag, i).flag->name);
    check_append_condition(out, program);
    format_append(out, "Observation %s %s", program->name,
                  observation_name(outcomes_observation(outcomes)));
    if (outcomes->states)
        format_append(out, " %u %u", satisfying, violating);
    g_string_append_c(out, '\n');
    check_append_remarks(out, outcomes, NULL);
}

/* Rows of a label and a cell for each model. */
typedef struct {
    const Outcomes *const *outcomes;
    unsigned count;
    GPtrArray *cells;
} Table;

static void add_row(Table *table, char *label, const char *const *cells, bool marks_differences)
{
    bool differs = false;
    g_ptr_array_add(table->cells, label);
    for (unsigned i = 0; i < table->count; i++) {
        g_ptr_array_add(table->cells, g_strdup(cells[i]));
        differs |= !g_str_equal(cells[i], cells[0]);
    }
    g_ptr_array_add(table->cells, g_strdup(differs && marks_differences ? "<- differs" : ""));
}

/* Merges the models' sorted lists. */
static void add_state_rows(Table *table, const char **cells)
{
    const Program *program = table->outcomes[0]->graph->program;
    g_autofree unsigned *next = g_new0(unsigned, table->count);
    for (;;) {
        const State *least = NULL;
        for (unsigned i = 0; i < table->count; i++) {
            const GPtrArray *states = table->outcomes[i]->states;
            if (next[i] < states->len &&
                (!least || state_compare(program, states->pdata[next[i]], least) < 0))
                least = states->pdata[next[i]];
        }
        if (!least)
            return;
        for (unsigned i = 0; i < table->count; i++) {
            const GPtrArray *states = table->outcomes[i]->states;
            bool has_it =
                next[i] < states->len && !state_compare(program, states->pdata[next[i]], least);
            next[i] += has_it;
            cells[i] = has_it                                             ? "yes"
                       : table->outcomes[i]->status == OUTCOMES_TIMED_OUT ? "?"
                                                                          : "-";
        }
        g_autofree char *text = state_text(program, least);
        add_row(table, g_strconcat(least->satisfies_condition ? "* " : "  ", text, NULL), cells,
                true);
    }
}

static const char *ok_cell(const Outcomes *outcomes)
{
    if (outcomes->status == OUTCOMES_BOUNDED)
        return outcomes_ok(outcomes) ? "Loop Ok" : "Loop No";
    return outcomes_ok(outcomes) ? "Ok" : "No";
}

static const char *observation_cell(const Outcomes *outcomes)
{
    return observation_name(outcomes_observation(outcomes));
}

static const char *race_cell(const Outcomes *outcomes)
{
    return outcomes->has_race ? "race" : "-";
}

static const char *hang_cell(const Outcomes *outcomes)
{
    return outcomes->hang ? "hang" : outcomes->status == OUTCOMES_COMPLETE ? "-" : "?";
}

static void add_summary_row(Table *table, const char **cells, const char *label,
                            const char *(*cell)(const Outcomes *))
{
    for (unsigned i = 0; i < table->count; i++) {
        const Outcomes *outcomes = table->outcomes[i];
        cells[i] = outcomes->status == OUTCOMES_TIMED_OUT ? "Timeout" : cell(outcomes);
    }
    add_row(table, g_strdup(label), cells, true);
}

GPtrArray *check_table_cells(const Outcomes *const *outcomes, unsigned count, unsigned *state_rows)
{
    GPtrArray *all_cells = g_ptr_array_new_with_free_func(g_free);
    Table table = {outcomes, count, all_cells};
    g_autofree const char **cells = g_new(const char *, count);
    for (unsigned i = 0; i < count; i++)
        cells[i] = outcomes[i]->model->name;
    add_row(&table, g_strdup(outcomes[0]->states ? "State (* meets the condition)" : ""), cells,
            false);
    if (outcomes[0]->states)
        add_state_rows(&table, cells);
    *state_rows = all_cells->len / (count + 2) - 1;
    add_summary_row(&table, cells, "Verdict", ok_cell);
    add_summary_row(&table, cells, "Observation", observation_cell);
    add_summary_row(&table, cells, "Race", race_cell);
    if (outcomes[0]->graph->options.finds_hangs)
        add_summary_row(&table, cells, "Hang", hang_cell);
    return all_cells;
}

void check_append_table(GString *out, const Outcomes *const *outcomes, unsigned count)
{
    const Program *program = outcomes[0]->graph->program;
    unsigned state_rows = 0;
    g_autoptr(GPtrArray) all_cells = check_table_cells(outcomes, count, &state_rows);
    g_string_append_printf(out, "Test %s %s\n", program->name,
                           quantifiers[program->quantifier].claim);
    check_append_condition(out, program);
    columns_append(out, all_cells, count + 2);
    for (unsigned i = 0; i < count; i++)
        check_append_remarks(out, outcomes[i], outcomes[i]->model->name);
}
