#include "lang/event_syntax.h"

#include "lang/ptx/ptx.h"

static const EventRow rows[] = {
    {OPERATION_LOAD, "", "ld.weak {r},{x}"},
    {OPERATION_LOAD, "RLX", "ld.relaxed.{s} {r},{x}"},
    {OPERATION_LOAD, "ACQ", "ld.acquire.{s} {r},{x}"},
    {OPERATION_STORE, "", "st.weak {x},r99"},
    {OPERATION_STORE, "RLX", "st.relaxed.{s} {x},r99"},
    {OPERATION_STORE, "REL", "st.release.{s} {x},r99"},
    {OPERATION_EXCHANGE, "", "atom.relaxed.{s}.exch {r},{x},r99"},
    {OPERATION_EXCHANGE, "ACQ", "atom.acquire.{s}.exch {r},{x},r99"},
    {OPERATION_EXCHANGE, "REL", "atom.release.{s}.exch {r},{x},r99"},
    {OPERATION_EXCHANGE, "ACQ REL", "atom.acq_rel.{s}.exch {r},{x},r99"},
    {OPERATION_EXCHANGE, "RED", "sub r99,r99,{e}; red.relaxed.{s}.add {x},r99"},
    {OPERATION_EXCHANGE, "RED REL", "sub r99,r99,{e}; red.release.{s}.add {x},r99"},
    {OPERATION_FENCE, "ACQ", "fence.acquire.{s}"},
    {OPERATION_FENCE, "REL", "fence.release.{s}"},
    {OPERATION_FENCE, "ACQ_REL", "fence.acq_rel.{s}"},
    {OPERATION_FENCE, "SC", "fence.sc.{s}"},
    {0},
};

const EventSyntax ptx_event_syntax = {
    rows,
    "r",
    "",
    "r",
    0,
    96,
    .set_value = "ld r99,{n}",
    .data_dependency = "sub r98,{r},{r}; add r99,r99,r98",
    .address_dependency = "sub r98,{r},{r}; add r97,{a},r98",
    .dependent_address = "[r97]",
    .control_dependency = "beq {r},{r},{l}; {l}:",
    .scopes = {[SCOPE_WORKGROUP] = "cta",
               [SCOPE_CLUSTER] = "cluster",
               [SCOPE_AGENT] = "gpu",
               [SCOPE_SYSTEM] = "sys"},
};
