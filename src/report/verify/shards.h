/* shards.h: what a shard's line of JSON says of its part, and the joining of such lines. */
#pragma once

#include "report/verify/report.h"

/* `verification` is NULL if the program could not be loaded. `report` and `warnings` are what the
 * shard would have printed without --json. */
void shard_describe(json_t *line, Shard shard, const Verification *verification, const char *report,
                    const char *warnings);

/* One program's result. The caller owns all three. */
typedef struct {
    json_t *line;
    char *report;
    char *warnings;
} JoinedShards;

void joined_shards_clear(JoinedShards *joined);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JoinedShards, joined_shards_clear)

/* Adds each line of the source to that array in `programs` which is for its file and model. Fails
 * at a line that no shard wrote. */
bool shards_read(const Source *source, json_t *programs, GError **error);
/* Fails unless `lines` has each shard of one search once. */
bool shards_join(const json_t *lines, JoinedShards *joined, GError **error);
