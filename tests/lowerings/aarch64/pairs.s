//> gate --target aarch64 --max-threads 2 pairs.ll

	.text

//> load_and_confirm: sound
//>   lacks "features"
	.globl load_and_confirm
load_and_confirm:
	mov x8, x0
1:
	ldaxp x0, x1, [x8]
	stxp w9, x0, x1, [x8]
	cbnz w9, 1b
	ret

//> load_unconfirmed: unsound (atomicity)
	.globl load_unconfirmed
load_unconfirmed:
	ldaxp x0, x1, [x0]
	ret

//> load_ignoring_status: unsound (atomicity)
	.globl load_ignoring_status
load_ignoring_status:
	mov x8, x0
	ldaxp x0, x1, [x8]
	stxp w9, x0, x1, [x8]
	ret

//> failing_cas_unconfirmed: unsound (atomicity)
	.globl failing_cas_unconfirmed
failing_cas_unconfirmed:
	mov x8, x0
1:
	ldxp x0, x1, [x8]
	cmp x0, x2
	ccmp x1, x3, #0, eq
	b.ne 2f
	stxp w9, x4, x5, [x8]
	cbnz w9, 1b
2:
	ret

//> add_without_carry: unsound (value)
	.globl add_without_carry
add_without_carry:
	mov x8, x0
1:
	ldxp x0, x1, [x8]
	add x9, x0, x2
	add x10, x1, x3
	stxp w11, x9, x10, [x8]
	cbnz w11, 1b
	ret

//> exchange_without_release: unsound (order)
//>   replays
	.globl exchange_without_release
exchange_without_release:
	mov x8, x0
1:
	ldaxp x0, x1, [x8]
	stxp w9, x2, x3, [x8]
	cbnz w9, 1b
	ret

//> ldp_with_lse2: sound
//>   bounds has assuming lse2
//>   features has lse2
	.globl ldp_with_lse2
ldp_with_lse2:
	ldp x0, x1, [x0]
	dmb ishld
	ret

//> ldp_without_lse2: unsound (atomicity)
//>   notes has taken to lack lse2
	.globl ldp_without_lse2
ldp_without_lse2:
	ldp x0, x1, [x0]
	dmb ishld
	ret

//> stp_without_lse2: unsound (atomicity)
	.globl stp_without_lse2
stp_without_lse2:
	stp x2, x3, [x0]
	ret

//> q_register_with_lse2: unsound (atomicity)
	.globl q_register_with_lse2
q_register_with_lse2:
	ldr q0, [x0]
	fmov x0, d0
	mov x1, v0.d[1]
	ret

//> seq_cst_ldp: unsound (order)
//>   counterexample/context is SB
//>   replays
//>   replay/target has uint64_t x[2]
	.globl seq_cst_ldp
seq_cst_ldp:
	ldp x0, x1, [x0]
	dmb ish
	ret

//> seq_cst_ldp_after_ldar: sound
	.globl seq_cst_ldp_after_ldar
seq_cst_ldp_after_ldar:
	ldar x8, [x0]
	ldp x0, x1, [x0]
	dmb ishld
	ret

//> seq_cst_ldiapp: unsound (order)
	.globl seq_cst_ldiapp
seq_cst_ldiapp:
	ldiapp x0, x1, [x0]
	ret

//> stilp: sound
	.globl stilp
stilp:
	stilp x2, x3, [x0]
	ret

//> casp: sound
	.globl casp
casp:
	caspal x2, x3, x4, x5, [x0]
	mov x0, x2
	mov x1, x3
	ret

//> casp_with_halves_swapped: unsound (value)
	.globl casp_with_halves_swapped
casp_with_halves_swapped:
	caspal x2, x3, x4, x5, [x0]
	mov x0, x3
	mov x1, x2
	ret

//> outline_cas: sound
	.globl outline_cas
outline_cas:
	str x30, [sp, #-16]!
	mov x8, x0
	mov x0, x2
	mov x1, x3
	mov x2, x4
	mov x3, x5
	mov x4, x8
	bl __aarch64_cas16_acq
	ldr x30, [sp], #16
	ret

//> ldclrp: sound
	.globl ldclrp
ldclrp:
	mvn x8, x2
	mvn x1, x3
	ldclrpa x8, x1, [x0]
	mov x0, x8
	ret

//> ldclrp_not_inverted: unsound (value)
	.globl ldclrp_not_inverted
ldclrp_not_inverted:
	mov x1, x3
	ldclrpa x2, x1, [x0]
	mov x0, x2
	ret

//> swpp_without_acquire: unsound (order)
	.globl swpp_without_acquire
swpp_without_acquire:
	mov x1, x3
	swppl x2, x1, [x0]
	mov x0, x2
	ret
