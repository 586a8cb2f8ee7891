//> gate --target aarch64 --max-threads 2 induction.ll

//> plain_retry: sound
//>   bounds has values for any number of retries
	.globl plain_retry
plain_retry:
1:
	ldxr w8, [x0]
	add w9, w8, w1
	stxr w10, w9, [x0]
	cbnz w10, 1b
	mov w0, w8
	ret

//> count_that_nothing_uses: sound
//>   bounds has values for any number of retries
//>   bounds has 2 retries
	.globl count_that_nothing_uses
count_that_nothing_uses:
	mov w11, #0
1:
	ldxr w8, [x0]
	add w9, w8, w1
	add w11, w11, #1
	stxr w10, w9, [x0]
	cbnz w10, 1b
	mov w0, w8
	ret

//> wrong_from_the_fifth_attempt: unsound (atomicity)
	.globl wrong_from_the_fifth_attempt
wrong_from_the_fifth_attempt:
	mov w11, #0
1:
	ldxr w8, [x0]
	add w9, w8, w1
	add w9, w9, w11, lsr #2
	add w11, w11, #1
	stxr w10, w9, [x0]
	cbnz w10, 1b
	mov w0, w8
	ret

//> wrong_after_many_attempts: unknown
//>   reason has this loop of the lowering carries state
//>   reason has only for 8 retries
	.globl wrong_after_many_attempts
wrong_after_many_attempts:
	mov w11, #0
1:
	ldxr w8, [x0]
	add w9, w8, w1
	add w9, w9, w11, lsr #20
	add w11, w11, #1
	stxr w10, w9, [x0]
	cbnz w10, 1b
	mov w0, w8
	ret

//> count_used_after_the_loop: unknown
//>   reason has this loop of the lowering carries state
	.globl count_used_after_the_loop
count_used_after_the_loop:
	mov w11, #0
1:
	ldxr w8, [x0]
	add w9, w8, w1
	add w11, w11, #1
	stxr w10, w9, [x0]
	cbnz w10, 1b
	add w0, w8, w11, lsr #20
	ret

//> address_drifts: unknown
//>   reason has this loop of the lowering carries state
	.globl address_drifts
address_drifts:
	mov x11, #0
1:
	lsr x12, x11, #20
	add x12, x0, x12, lsl #2
	add x11, x11, #1
	ldxr w8, [x12]
	add w9, w8, w1
	stxr w10, w9, [x12]
	cbnz w10, 1b
	mov w0, w8
	ret

//> state_settles: sound
//>   bounds has values for any number of retries
//>   bounds has 4 retries
	.globl state_settles
state_settles:
	mov w11, #8
1:
	lsr w11, w11, #1
	cbz w11, 2f
	yield
2:
	ldxr w8, [x0]
	add w9, w8, w1
	stxr w10, w9, [x0]
	cbnz w10, 1b
	mov w0, w8
	ret

//> fence_skipped_once_state_settles: unsound (order)
	.globl fence_skipped_once_state_settles
fence_skipped_once_state_settles:
	mov w11, #16
1:
	lsr w11, w11, #1
	ldxr w8, [x0]
	add w9, w8, w1
	stxr w10, w9, [x0]
	cbnz w10, 1b
	cbz w11, 2f
	dmb ish
2:
	mov w0, w8
	ret

//> nested: sound
//>   bounds has values for any number of retries
	.globl nested
nested:
	ldr w8, [x0]
1:
	mov w12, w8
	add w9, w8, w1
2:
	ldxr w8, [x0]
	cmp w8, w12
	b.ne 1b
	stxr w10, w9, [x0]
	cbnz w10, 2b
	mov w0, w8
	ret

//> inner_loop_counts: unknown
//>   reason has this loop of the lowering carries state
	.globl inner_loop_counts
inner_loop_counts:
	ldr w8, [x0]
1:
	mov w12, w8
	mov w11, #0
2:
	add w9, w12, w1
	add w9, w9, w11, lsr #20
	add w11, w11, #1
	ldxr w8, [x0]
	cmp w8, w12
	b.ne 1b
	stxr w10, w9, [x0]
	cbnz w10, 2b
	mov w0, w8
	ret

//> waits: sound
//>   bounds has values for any number of retries
	.globl waits
waits:
1:
	ldar w8, [x0]
	cbz w8, 1b
	mov w0, w8
	ret

//> gives_up_waiting: unknown
//>   reason has this loop of the lowering carries state
	.globl gives_up_waiting
gives_up_waiting:
	mov w11, #1000
1:
	ldar w8, [x0]
	subs w11, w11, #1
	b.eq 2f
	cbz w8, 1b
2:
	mov w0, w8
	ret

//> locks: sound
//>   bounds has values only within that bound
	.globl locks
locks:
	mov w9, #1
1:
	swpa w9, w8, [x0]
	cbnz w8, 1b
	ret

//> gives_up_locking: unknown
//>   reason has this loop of the lowering carries state
	.globl gives_up_locking
gives_up_locking:
	mov w9, #1
	mov w11, #1000
1:
	swpa w9, w8, [x0]
	subs w11, w11, #1
	b.eq 2f
	cbnz w8, 1b
2:
	ret

//> counts_as_the_source_does: unknown
//>   reason has this loop of the source carries state
//>   reason has give --unroll
	.globl counts_as_the_source_does
counts_as_the_source_does:
1:
	str w1, [x0]
	subs w1, w1, #1
	b.ne 1b
	ret

//> first_attempt_peeled: sound
//>   bounds has 2 retries; values for any number of retries
	.globl first_attempt_peeled
first_attempt_peeled:
	ldr w8, [x0]
1:
	mov w12, w8
	add w9, w8, w1
	ldxr w8, [x0]
	cmp w8, w12
	b.ne 1b
2:
	stxr w10, w9, [x0]
	cbz w10, 3f
	ldxr w8, [x0]
	cmp w8, w12
	b.eq 2b
	b 1b
3:
	mov w0, w8
	ret
