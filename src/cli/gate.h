/* gate.h: the parts of `fenceline gate`. */
#pragma once

#include "cli/cli.h"
#include "gate/driver/baseline.h"
#include "report/gate/report.h"

/* The command line, checked. Each pointer is borrowed, and NULL if its option was not given. */
typedef struct {
    const CommonOptions *common;
    WorkloadOptions workload;
    /* All but the target and the partner, which the workload decides. */
    JudgeOptions judge;
    /* The name of one of the target's reference mappings. */
    const char *mapping;
    const Tool *partner;
    const Baseline *baseline;
    const char *new_baseline_path;
    /* The two baselines are one file. */
    bool updates_baseline;
    const char *junit_path;
    const char *out_folder;
    bool is_verbose;
    /* Shell words that judge in the same way, without the files, the target and the reports. */
    const char *arguments;
} GateRequest;

ExitStatus gate_run(const GateRequest *request);

/* Writes each new unsound finding into `folder`: its report and, if a context shows it, the two
 * tests and a picture. Lists the files in the finding. */
bool gate_write_findings(const GateSummary *summary, Judge *judge, const char *folder,
                         GError **error);
