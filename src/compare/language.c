#include "compare/language.h"

#include "lang/aarch64/aarch64.h"
#include "lang/aarch64/decoder.h"
#include "lang/amdgpu/decoder.h"
#include "lang/arm/arm.h"
#include "lang/arm/decoder.h"
#include "lang/c/linux/linux.h"
#include "lang/lisa/hsa.h"
#include "lang/ppc/decoder.h"
#include "lang/ppc/ppc.h"
#include "lang/ptx/ptx.h"
#include "lang/riscv/decoder.h"
#include "lang/riscv/riscv.h"
#include "lang/vulkan/vulkan.h"
#include "lang/x86/decoder.h"
#include "lang/x86/x86.h"

#include <string.h>

#define FAMILIES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define PATTERNS(...) ((const Pattern[]){__VA_ARGS__, {0}})

enum {
    GPU_LEVELS = 1U << SCOPE_WORKGROUP | 1U << SCOPE_AGENT,
    ALL_LEVELS = GPU_LEVELS | 1U << SCOPE_WAVEFRONT | 1U << SCOPE_CLUSTER,
};

#define ORDERINGS "SC>ACQ_REL ACQ_REL>ACQ ACQ_REL>REL ACQ>RLX REL>RLX RLX>UNORD"

#define LOAD_ORDER "memory_order_<relaxed|acquire|seq_cst>"
#define STORE_ORDER "memory_order_<relaxed|release|seq_cst>"
#define UPDATE_ORDER "memory_order_<relaxed|acquire|release|acq_rel|seq_cst>"
#define FENCE_ORDER "memory_order_<acquire|release|acq_rel|seq_cst>"

static const Language c_language = {
    "C",
    FAMILIES("C", "OpenCL"),
    &source_vocabulary,
    .layout = LAYOUT_C,
    .header = "C",
    .pointers = {"atomic_int *"},
    .levels = ALL_LEVELS,
    .patterns = PATTERNS(
        {OPERATION_LOAD, "int {r} = atomic_load_explicit({x}, " LOAD_ORDER ");"},
        {OPERATION_LOAD, "int {r} = *{x};"},
        {OPERATION_STORE, "atomic_store_explicit({x}, {n}, " STORE_ORDER ");"},
        {OPERATION_STORE, "*{x} = {n};"},
        {OPERATION_EXCHANGE, "int {r} = atomic_exchange_explicit({x}, {n}, " UPDATE_ORDER ");"},
        {OPERATION_FENCE, "atomic_thread_fence(" FENCE_ORDER ");"}),
    .stronger_tags = ORDERINGS,
    .weakening_tags = "NA",
};

#define SYNCSCOPE                                                                                  \
    "<| syncscope(\"agent\")| syncscope(\"workgroup\")| syncscope(\"cluster\")"                    \
    "| syncscope(\"wavefront\")| syncscope(\"singlethread\")| syncscope(\"one-as\")"               \
    "| syncscope(\"agent-one-as\")| syncscope(\"workgroup-one-as\")"                               \
    "| syncscope(\"cluster-one-as\")| syncscope(\"wavefront-one-as\")"                             \
    "| syncscope(\"singlethread-one-as\")>"
#define FENCE_MEMORY(name) ", !mmra !{!\"amdgpu-synchronize-as\", !\"" name "\"}"

static const Language ir_language = {
    "LLVM IR",
    FAMILIES("C", "OpenCL"),
    &source_vocabulary,
    .layout = LAYOUT_IR,
    .header = "; litmus:",
    .pointers = {"ptr", "ptr addrspace(3)"},
    .levels = ALL_LEVELS,
    .patterns =
        PATTERNS({OPERATION_LOAD, "%{r} = load atomic i32, {x}" SYNCSCOPE
                                  " <monotonic|acquire|seq_cst|unordered>, align 4"},
                 {OPERATION_LOAD, "%{r} = load <|volatile >i32, {x}, align 4"},
                 {OPERATION_STORE, "store atomic i32 {n}, {x}" SYNCSCOPE
                                   " <monotonic|release|seq_cst|unordered>, align 4"},
                 {OPERATION_STORE, "store <|volatile >i32 {n}, {x}, align 4"},
                 {OPERATION_EXCHANGE, "%{r} = atomicrmw xchg {x}, i32 {n}" SYNCSCOPE
                                      " <monotonic|acquire|release|acq_rel|seq_cst>, align 4"},
                 {OPERATION_FENCE, "fence" SYNCSCOPE " <acquire|release|acq_rel|seq_cst>"
                                   "<|" FENCE_MEMORY("global") "|" FENCE_MEMORY("local") ">"}),
    .stronger_tags = ORDERINGS,
    .weakening_tags = "NA ONE_AS",
};

#define OPENCL_SCOPE ", memory_scope_<device|work_group|all_svm_devices|sub_group|work_item>);"
enum { OF_ATOMIC_TYPE = 1 << 0 | 1 << 1, OF_PLAIN_TYPE = 1 << 2 | 1 << 3 };

static const Language opencl_language = {
    "OpenCL C",
    FAMILIES("C", "OpenCL"),
    &source_vocabulary,
    .layout = LAYOUT_C,
    .header = "OPENCL",
    .pointers = {"global atomic_int *", "local atomic_int *", "global int *", "local int *"},
    .location_tag = "NAL",
    .levels = GPU_LEVELS | 1U << SCOPE_WAVEFRONT,
    .patterns = PATTERNS(
        {OPERATION_LOAD, "int {r} = atomic_load_explicit({x}, " LOAD_ORDER OPENCL_SCOPE,
         OF_ATOMIC_TYPE},
        {OPERATION_LOAD, "int {r} = *{x};", OF_PLAIN_TYPE},
        {OPERATION_STORE, "atomic_store_explicit({x}, {n}, " STORE_ORDER OPENCL_SCOPE,
         OF_ATOMIC_TYPE},
        {OPERATION_STORE, "*{x} = {n};", OF_PLAIN_TYPE},
        {OPERATION_EXCHANGE,
         "int {r} = atomic_exchange_explicit({x}, {n}, " UPDATE_ORDER OPENCL_SCOPE, OF_ATOMIC_TYPE},
        {OPERATION_FENCE,
         "atomic_work_item_fence(CLK_<GLOBAL|LOCAL>_MEM_FENCE, " FENCE_ORDER OPENCL_SCOPE},
        {OPERATION_FENCE, "atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE | "
                          "CLK_LOCAL_MEM_FENCE, " FENCE_ORDER OPENCL_SCOPE}),
    .stronger_tags = ORDERINGS,
    .weakening_tags = "NA",
};

/* No location holds 255, so that cmpxchg fails. */
static const Language linux_language = {
    "Linux kernel",
    FAMILIES("LINUX"),
    &linux_vocabulary,
    .layout = LAYOUT_C,
    .header = "C",
    .pointers = {"int *"},
    .patterns = PATTERNS(
        {OPERATION_LOAD, "int {r} = <READ_ONCE(*{x})|smp_load_acquire({x})|*{x}>;"},
        {OPERATION_LOAD, "int {r} = cmpxchg<_relaxed|_acquire|_release|>({x}, 255, 0);"},
        {OPERATION_STORE, "<WRITE_ONCE(*{x}, {n})|smp_store_release({x}, {n})|*{x} = {n}>;"},
        {OPERATION_EXCHANGE, "int {r} = xchg<_relaxed|_acquire|_release|>({x}, {n});"},
        {OPERATION_EXCHANGE,
         "int {r} = atomic_fetch_add<_relaxed|_acquire|_release|>({n} - {e}, {x});"},
        {OPERATION_EXCHANGE, "atomic_add({n} - {e}, {x});"},
        {OPERATION_FENCE,
         "<smp_mb|smp_rmb|smp_wmb|barrier|smp_mb__before_atomic"
         "|smp_mb__after_atomic|synchronize_rcu|rcu_read_lock|rcu_read_unlock>();"}),
    .stronger_tags = "Sync-rcu>MB MB>Rmb MB>Wmb MB>Before-atomic MB>After-atomic MB>ACQUIRE "
                     "MB>RELEASE ACQUIRE>ONCE RELEASE>ONCE Rmb>Barrier Wmb>Barrier",
    .weakening_tags = "NORETURN",
};

static const Language x86_language = {
    "x86",
    FAMILIES("X86", "X86_64"),
    &x86_vocabulary,
    "x86_64",
    .header = "X86_64",
    .syntax = &x86_event_syntax,
    .pointers = {""},
    .patterns = PATTERNS({OPERATION_FENCE, "<m|l|s>fence"}),
    .stronger_tags = "MFENCE>LFENCE MFENCE>SFENCE",
};

static const Language aarch64_language = {
    "AArch64",
    FAMILIES("AArch64"),
    &a64_vocabulary,
    "aarch64",
    .header = "AArch64",
    .syntax = &a64_event_syntax,
    .pointers = {""},
    .patterns = PATTERNS({OPERATION_EXCHANGE, "sub W27,W27,#{e}; ldadd<|a|l|al> W27,{r},[{a}]"},
                         {OPERATION_EXCHANGE, "sub W27,W27,#{e}; stadd<|l> W27,[{a}]"},
                         {OPERATION_FENCE, "<dmb|dsb> <sy|ld|st>"}, {OPERATION_FENCE, "isb"},
                         {OPERATION_FENCE, "<dmb|dsb> <ish|osh|nsh><|ld|st>"}),
    .stronger_tags = "A>Q DSB.SY>DMB.SY DMB.SY>DSB.LD DMB.SY>DSB.ST DSB.LD>DMB.LD DSB.ST>DMB.ST",
    .weakening_tags = "NoRet",
};

static const Language arm_language = {
    "ARM",
    FAMILIES("ARM"),
    &arm_vocabulary,
    "armv7",
    .header = "ARM",
    .syntax = &arm_event_syntax,
    .pointers = {""},
    .patterns = PATTERNS({OPERATION_FENCE, "<dmb|dsb><| st>"}, {OPERATION_FENCE, "isb"},
                         {OPERATION_FENCE, "<dmb|dsb> <ish|osh|nsh><|st>"}),
    .stronger_tags = "DSB>DMB DSB>DSB.ST DMB>DMB.ST DSB.ST>DMB.ST DMB>ISB",
};

static const Language ppc_language = {
    "PowerPC",
    FAMILIES("PPC", "Power"),
    &ppc_vocabulary,
    "ppc64le",
    .header = "PPC",
    .syntax = &ppc_event_syntax,
    .pointers = {""},
    .patterns = PATTERNS({OPERATION_FENCE, "<sync|lwsync|eieio|isync>"}),
    .stronger_tags = "SYNC>LWSYNC LWSYNC>EIEIO LWSYNC>ISYNC",
};

static const Language riscv_language = {
    "RISC-V",
    FAMILIES("RISCV"),
    &riscv_vocabulary,
    "riscv64",
    .header = "RISCV",
    .syntax = &riscv_event_syntax,
    .pointers = {""},
    .patterns = PATTERNS({OPERATION_FENCE, "fence <rw|r|w>,<rw|r|w>"}),
    .stronger_tags = "AcqRel>Acq AcqRel>Rel Fence.rw.rw>Fence.tso Fence.rw.rw>Fence.w.rw "
                     "Fence.rw.rw>Fence.rw.r Fence.tso>Fence.r.rw Fence.tso>Fence.rw.w "
                     "Fence.r.rw>Fence.r.r Fence.r.rw>Fence.r.w Fence.w.rw>Fence.w.r "
                     "Fence.w.rw>Fence.w.w Fence.rw.r>Fence.r.r Fence.rw.r>Fence.w.r "
                     "Fence.rw.w>Fence.r.w Fence.rw.w>Fence.w.w",
};

static const Language ptx_language = {
    "PTX",
    FAMILIES("PTX"),
    &ptx_vocabulary,
    .has_source_mapping = true,
    .header = "PTX",
    .syntax = &ptx_event_syntax,
    .pointers = {""},
    .levels = GPU_LEVELS | 1U << SCOPE_CLUSTER,
    .patterns = PATTERNS({OPERATION_LOAD, "<suld|tld|cold>.weak {r},{x}"},
                         {OPERATION_STORE, "sust.weak {x},r99"},
                         {OPERATION_FENCE, "fence.proxy.<surface|texture|constant|alias>"}),
    .stronger_tags = ORDERINGS,
    .weakening_tags = "WEAK RED",
};

static const EventSyntax lisa_syntax = {
    (const EventRow[]){{0}},
    "r",
    "",
    "r",
    0,
    63,
    .set_value = "mov r99 {n}",
    .data_dependency = "mov r98 (xor {r} {r}); mov r99 (add r99 r98)",
    .address_dependency = "mov r98 (xor {r} {r}); mov r97 (add {a} r98)",
    .control_dependency = "b[] {r} {l}; {l}:",
    .dependent_address = "r97",
};

#define HSA_SCOPE ",<agent|wg|system|wave|wi>]"

static const Language hsa_language = {
    "LISA",
    FAMILIES("HSA"),
    &hsa_vocabulary,
    .has_source_mapping = true,
    .header = "LISA",
    .syntax = &lisa_syntax,
    .guard = "mov r98 (neq {r} {e}); b[] r98 End{t}",
    .pointers = {""},
    .levels = GPU_LEVELS | 1U << SCOPE_WAVEFRONT,
    .patterns =
        PATTERNS({OPERATION_LOAD, "r[atomic,<rlx|scacq>" HSA_SCOPE " {r} {x}"},
                 {OPERATION_LOAD, "r[ordinary,rlx,wi] {r} {x}"},
                 {OPERATION_STORE, "w[atomic,<rlx|screl>" HSA_SCOPE " {x} r99"},
                 {OPERATION_STORE, "w[ordinary,rlx,wi] {x} r99"},
                 {OPERATION_EXCHANGE, "rmw[atomic,<rlx|scacq|screl|scar>" HSA_SCOPE " {r} r99 {x}"},
                 {OPERATION_FENCE, "f[<scacq|screl|scar>" HSA_SCOPE}),
    .stronger_tags = "SCAR>SCACQ SCAR>SCREL SCACQ>RLX SCREL>RLX",
    .weakening_tags = "ORDINARY",
};

static const EventSyntax vulkan_syntax = {(const EventRow[]){{0}}, "r", "", "r", 0, 63};

#define VULKAN_SCOPE ".<dv|wg|qf|sg>"
#define CLASS ".<sc0|sc1>"
#define SEMANTICS ".<semsc0|semsc1|semsc0.semsc1>"

static const Language vulkan_language = {
    "Vulkan",
    FAMILIES("VULKAN"),
    &vulkan_vocabulary,
    .header = "Vulkan",
    .syntax = &vulkan_syntax,
    .guard = "bne {r}, {e}, End{t}",
    .pointers = {""},
    .levels = ALL_LEVELS,
    .patterns =
        PATTERNS({OPERATION_LOAD, "ld.<atom|vis>" VULKAN_SCOPE CLASS " {r}, {x}"},
                 {OPERATION_LOAD, "ld<|.nonpriv>" CLASS " {r}, {x}"},
                 {OPERATION_LOAD, "ld.atom.acq<|.semvis>" VULKAN_SCOPE CLASS SEMANTICS " {r}, {x}"},
                 {OPERATION_STORE, "st.<atom|av>" VULKAN_SCOPE CLASS " {x}, {n}"},
                 {OPERATION_STORE, "st<|.nonpriv>" CLASS " {x}, {n}"},
                 {OPERATION_STORE, "st.atom.rel<|.semav>" VULKAN_SCOPE CLASS SEMANTICS " {x}, {n}"},
                 {OPERATION_EXCHANGE, "rmw.atom" VULKAN_SCOPE CLASS " {r}, {x}, {n}"},
                 {OPERATION_EXCHANGE,
                  "rmw.atom.<acq|rel|acq_rel|acq.semvis|rel.semav|acq_rel.semav|acq_rel.semvis"
                  "|acq_rel.semav.semvis>" VULKAN_SCOPE CLASS SEMANTICS " {r}, {x}, {n}"},
                 {OPERATION_FENCE, "membar.<acq|rel|acq_rel|acq.semvis|rel.semav|acq_rel.semav"
                                   "|acq_rel.semvis|acq_rel.semav.semvis>" VULKAN_SCOPE SEMANTICS},
                 {OPERATION_FENCE, "<av|vis>device"}),
};

static const Language amdgpu_language = {
    "AMDGPU", FAMILIES("AMDGPU"),     &amdgpu_vocabulary,
    "gfx942", .layout = LAYOUT_CALLS, .levels = GPU_LEVELS | 1U << SCOPE_WAVEFRONT,
};

const Language *const *language_all(void)
{
    static const Language *const all[] = {
        &c_language,      &ir_language,    &opencl_language, &x86_language, &aarch64_language,
        &arm_language,    &ppc_language,   &riscv_language,  &ptx_language, &hsa_language,
        &vulkan_language, &linux_language, &amdgpu_language, NULL,
    };
    return all;
}

void pattern_expand(const char *pattern, Arena *arena, GPtrArray *codes)
{
    const char *open = strchr(pattern, '<');
    if (!open) {
        g_ptr_array_add(codes, (char *)arena_strdup(arena, pattern));
        return;
    }
    const char *close = strchr(open, '>');
    for (const char *choice = open + 1; choice <= close; choice += strcspn(choice, "|>") + 1) {
        g_autofree char *chosen = g_strdup_printf("%.*s%.*s%s", (int)(open - pattern), pattern,
                                                  (int)strcspn(choice, "|>"), choice, close + 1);
        pattern_expand(chosen, arena, codes);
    }
}
