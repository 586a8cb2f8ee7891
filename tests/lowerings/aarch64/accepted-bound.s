//> gate --target aarch64 --max-threads 2 --unroll 2 accepted-bound.ll

//> counts_as_the_source_does: sound
//>   bounds has 2 retries; values only within that bound
	.globl counts_as_the_source_does
counts_as_the_source_does:
1:
	str w1, [x0]
	subs w1, w1, #1
	b.ne 1b
	ret

//> counts_by_itself: unknown
//>   reason has this loop of the lowering carries state
	.globl counts_by_itself
counts_by_itself:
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
