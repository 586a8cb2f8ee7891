#include "lang/event_syntax.h"

#include "lang/riscv/riscv.h"

static const EventRow rows[] = {
    {OPERATION_LOAD, "", "lw {r},0({a})"},
    {OPERATION_LOAD, "Acq", "lw.aq {r},0({a})"},
    {OPERATION_LOAD, "AcqRel", "lw.aq.rl {r},0({a})"},
    {OPERATION_STORE, "", "sw x5,0({a})"},
    {OPERATION_STORE, "Rel", "sw.rl x5,0({a})"},
    {OPERATION_STORE, "AcqRel", "sw.aq.rl x5,0({a})"},
    {OPERATION_LOAD, "X EX", "lr.w {r},0({a})"},
    {OPERATION_LOAD, "X EX Acq", "lr.w.aq {r},0({a})"},
    {OPERATION_LOAD, "X EX AcqRel", "lr.w.aq.rl {r},0({a})"},
    {OPERATION_STORE, "X EX", "sc.w {r},x5,0({a})"},
    {OPERATION_STORE, "X EX Rel", "sc.w.rl {r},x5,0({a})"},
    {OPERATION_STORE, "X EX AcqRel", "sc.w.aq.rl {r},x5,0({a})"},
    {OPERATION_EXCHANGE, "X", "amoswap.w {r},x5,({a})"},
    {OPERATION_EXCHANGE, "X Acq", "amoswap.w.aq {r},x5,({a})"},
    {OPERATION_EXCHANGE, "X Rel", "amoswap.w.rl {r},x5,({a})"},
    {OPERATION_EXCHANGE, "X AcqRel", "amoswap.w.aq.rl {r},x5,({a})"},
    {OPERATION_FENCE, "Fence.tso", "fence.tso"},
    {OPERATION_FENCE, "Fence.i", "fence.i"},
    {0},
};

const EventSyntax riscv_event_syntax = {
    rows,
    "x",
    "",
    "x",
    8,
    31,
    .set_value = "li x5,{n}",
    .data_dependency = "xor x6,{r},{r}; add x5,x5,x6",
    .address_dependency = "xor x6,{r},{r}; add x7,{a},x6",
    .control_dependency = "bne {r},x0,{l}; {l}:",
    .dependent_address = "x7",
};
