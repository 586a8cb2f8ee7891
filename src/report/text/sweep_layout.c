#include "report/text/sweep_layout.h"

enum { FAILURE_ORDERINGS = 3, SCOPES = SCOPE_COUNT - SCOPE_SINGLETHREAD };

static Axis axis_of(const Sites *sites, unsigned site, AxisKind kind)
{
    unsigned scopes = sites->varies_scopes ? SCOPES : 1;
    unsigned failures = sites->items[site].kind == SITE_CMPXCHG ? FAILURE_ORDERINGS : 1;
    if (kind == AXIS_SCOPE)
        return (Axis){site, kind, scopes, 1};
    if (kind == AXIS_FAILURE)
        return (Axis){site, kind, failures, scopes};
    return (Axis){site, kind, sites->items[site].option_count / failures / scopes,
                  failures * scopes};
}

static void add_axis(Side *side, Axis axis)
{
    if (axis.size > 1)
        side->axes[side->axis_count++] = axis;
    side->size *= axis.size;
}

bool sweep_layout(const Sites *sites, SweepLayout *layout)
{
    *layout = (SweepLayout){sites, {.size = 1}, {.size = 1}};
    if (sites->count > 2)
        return false;
    /* Of two sites, the last that is no cmpxchg runs across. */
    unsigned across = sites->count;
    for (unsigned site = 0; sites->count == 2 && site < 2; site++)
        across = sites->items[site].kind == SITE_CMPXCHG ? across : site;
    for (unsigned site = 0; site < sites->count; site++) {
        Side *side = site == across ? &layout->columns : &layout->rows;
        add_axis(side, axis_of(sites, site, AXIS_ORDERING));
        add_axis(sites->count == 1 ? &layout->columns : side, axis_of(sites, site, AXIS_SCOPE));
    }
    for (unsigned site = 0; site < sites->count; site++)
        add_axis(&layout->columns, axis_of(sites, site, AXIS_FAILURE));
    return true;
}

unsigned side_span(const Side *side, unsigned axis)
{
    unsigned span = 1;
    while (++axis < side->axis_count)
        span *= side->axes[axis].size;
    return span;
}

static unsigned option_offset(const Side *side, unsigned axis, unsigned index)
{
    return index / side_span(side, axis) % side->axes[axis].size * side->axes[axis].stride;
}

size_t layout_cell(const SweepLayout *layout, unsigned row, unsigned column)
{
    unsigned choice[2] = {0};
    for (unsigned i = 0; i < layout->rows.axis_count; i++)
        choice[layout->rows.axes[i].site] += option_offset(&layout->rows, i, row);
    for (unsigned i = 0; i < layout->columns.axis_count; i++)
        choice[layout->columns.axes[i].site] += option_offset(&layout->columns, i, column);
    return sites_cell_of(layout->sites, choice);
}

const char *side_label(const SweepLayout *layout, const Side *side, unsigned axis, unsigned index)
{
    AxisKind kind = side->axes[axis].kind;
    const SiteOption *option =
        &layout->sites->items[side->axes[axis].site].options[option_offset(side, axis, index)];
    if (kind == AXIS_SCOPE)
        return scope_name(option->scope);
    return sites_ordering_name(layout->sites, side->axes[axis].site,
                               kind == AXIS_FAILURE ? option->failure_ordering : option->ordering);
}

char *axis_title(const Sites *sites, const Axis *axis)
{
    static const char *const parts[] = {" success", " failure", " scope"};
    const Site *site = &sites->items[axis->site];
    bool is_whole = axis->kind == AXIS_ORDERING && site->kind != SITE_CMPXCHG;
    return g_strconcat(site->name, is_whole ? "" : parts[axis->kind], NULL);
}
