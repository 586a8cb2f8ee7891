/* region.h: sets of a sweep's combinations that allow some options at each site. */
#pragma once

#include "check/sites.h"
#include "eval/execution.h"

/* One bit for each of a site's options. A region is an array of these, by site. */
typedef __uint128_t OptionSet;

static inline OptionSet option_bit(unsigned option)
{
    return (OptionSet)1 << option;
}

static inline OptionSet site_all_options(const Site *site)
{
    return option_bit(site->option_count) - 1;
}

/* The option and all that are stronger. */
OptionSet site_options_from(const Site *site, unsigned option);

/* Fills `region` with combinations, `choice` among them, under every one of which the model allows
 * `witness` too, and raises `flag` if that is not NULL. `witness` was found under `choice`. Nothing
 * is assumed of the model: a stronger option is in the region only if that has been worked out. */
void region_of_witness(const Sites *sites, const Model *model, const Execution *witness,
                       const Check *flag, const unsigned *choice, OptionSet *region);
