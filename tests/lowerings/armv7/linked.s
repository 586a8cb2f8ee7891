//> gate --target armv7 --max-threads 2 linked.ll

	.syntax unified
	.thumb
	.text

//> local_exec: sound
	.globl local_exec
local_exec:
	ldr r0, .Llocal_exec_pool
	mrc p15, #0, r1, c13, c0, #3
	ldr r0, [r1, r0]
	bx lr
.Llocal_exec_pool:
	.long own(TPOFF)

//> general_dynamic: sound
	.globl general_dynamic
general_dynamic:
	push {r4, lr}
	ldr r0, .Lgeneral_dynamic_pool
.Lgeneral_dynamic_pc:
	add r0, pc
	bl __tls_get_addr(PLT)
	ldr r0, [r0]
	pop {r4, pc}
.Lgeneral_dynamic_pool:
	.word own(tlsgd) + (. - .Lgeneral_dynamic_pc - 4)

//> index_from_the_wrong_place: unsound (value)
	.globl index_from_the_wrong_place
index_from_the_wrong_place:
	push {r4, lr}
	ldr r0, .Lindex_from_the_wrong_place_pool
.Lindex_from_the_wrong_place_pc:
	add r0, pc
	bl __tls_get_addr(PLT)
	ldr r0, [r0]
	pop {r4, pc}
.Lindex_from_the_wrong_place_pool:
	.word own(tlsgd) + (. - .Lindex_from_the_wrong_place_pc - 8)

//> pool_among_the_code: sound
	.globl pool_among_the_code
pool_among_the_code:
	ldr r0, .Lpool_among_the_code_pool
	b .Lpool_among_the_code_on
.Lpool_among_the_code_pool:
	.long own(TPOFF)
.Lpool_among_the_code_on:
	mrc p15, #0, r1, c13, c0, #3
	ldr r0, [r1, r0]
	bx lr

//> runs_into_its_pool: unsound (value)
//>   reason has control runs into data
	.globl runs_into_its_pool
runs_into_its_pool:
	ldr r0, .Lruns_into_its_pool_pool
.Lruns_into_its_pool_pool:
	.long own(TPOFF)
.Lruns_into_its_pool_on:
	mrc p15, #0, r1, c13, c0, #3
	ldr r0, [r1, r0]
	bx lr

//> table_branch: sound
	.globl table_branch
table_branch:
	cmp r1, #1
	bhi .Ltable_branch_out
.Ltable_branch_jump:
	tbb [pc, r1]
.Ltable_branch_table:
	.byte (.Ltable_branch_a-(.Ltable_branch_jump+4))/2
	.byte (.Ltable_branch_b-.Ltable_branch_table)/2
.Ltable_branch_a:
	dmb ish
.Ltable_branch_b:
	str r1, [r0]
.Ltable_branch_out:
	bx lr

//> table_branch_reversed: unsound (order)
	.globl table_branch_reversed
table_branch_reversed:
	cmp r1, #1
	bhi .Ltable_branch_reversed_out
.Ltable_branch_reversed_jump:
	tbb [pc, r1]
.Ltable_branch_reversed_table:
	.byte (.Ltable_branch_reversed_b-(.Ltable_branch_reversed_jump+4))/2
	.byte (.Ltable_branch_reversed_a-.Ltable_branch_reversed_table)/2
.Ltable_branch_reversed_a:
	dmb ish
.Ltable_branch_reversed_b:
	str r1, [r0]
.Ltable_branch_reversed_out:
	bx lr

//> array_split_over_the_stack: sound
	.globl array_split_over_the_stack
array_split_over_the_stack:
	ldr r1, [sp]
	str r1, [r0]
	bx lr

//> word_from_bytes: unsound (atomicity)
	.globl word_from_bytes
word_from_bytes:
	vld1.8 {d16}, [r0]
	vmov.32 r0, d16[0]
	bx lr
