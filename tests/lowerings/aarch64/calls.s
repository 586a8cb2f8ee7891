//> gate --target aarch64 --max-threads 2 calls.ll

//> acquire_then_free: sound
	.globl acquire_then_free
acquire_then_free:
	mov w8, #-1
	ldaddl w8, w8, [x0]
	cmp w8, #1
	b.ne 1f
	mov x0, x1
	dmb ishld
	b free
1:
	ret

//> free_without_acquire: unsound (order)
//>   counterexample/context is MP
//>   replays
//>   replay/target has swpl
//>   replay/source-outcomes has Never
//>   replay/target-outcomes has Sometimes
	.globl free_without_acquire
free_without_acquire:
	mov w8, #-1
	ldaddl w8, w8, [x0]
	cmp w8, #1
	b.ne 1f
	mov x0, x1
	b free
1:
	ret

//> acquire_after_free: unsound (order)
	.globl acquire_after_free
acquire_after_free:
	mov w8, #-1
	ldaddl w8, w8, [x0]
	cmp w8, #1
	b.ne 1f
	mov x0, x1
	str x30, [sp, #-16]!
	bl free
	dmb ishld
	ldr x30, [sp], #16
1:
	ret

//> link_not_saved: unsound (value)
//>   cause has does not restore X30
	.globl link_not_saved
link_not_saved:
	mov w8, #-1
	ldaddl w8, w8, [x0]
	cmp w8, #1
	b.ne 1f
	mov x0, x1
	dmb ishld
	bl free
1:
	ret

//> set_further_on: unsound (value)
	.globl set_further_on
set_further_on:
	stp x19, x30, [sp, #-16]!
	mov x19, x0
	b 3f
1:
	bl ask
	b 2f
3:
	mov w9, w1
	b 1b
2:
	str w9, [x19]
	ldp x19, x30, [sp], #16
	ret

//> keeps_local: sound
	.globl keeps_local
keeps_local:
	mov w8, #1
	str w8, [x0]
	str x30, [sp, #-16]!
	sub sp, sp, #16
	mov x0, sp
	bl notify
	mov x0, #0
	bl notify
	add sp, sp, #16
	ldr x30, [sp], #16
	ret

//> drops_local_between_calls: unsound (value)
//>   cause has given up while a callee can reach it
	.globl drops_local_between_calls
drops_local_between_calls:
	mov w8, #1
	str w8, [x0]
	str x30, [sp, #-16]!
	sub sp, sp, #16
	mov x0, sp
	bl notify
	add sp, sp, #16
	sub sp, sp, #16
	mov x0, #0
	bl notify
	add sp, sp, #16
	ldr x30, [sp], #16
	ret

//> waits_in_frame: sound
	.globl waits_in_frame
waits_in_frame:
	sub sp, sp, #16
	mov x8, sp
	stlr x8, [x0]
1:
	ldar w8, [x1]
	cbz w8, 1b
	add sp, sp, #16
	ret

//> waits_without_frame: unknown
//>   reason has given up the stack
	.globl waits_without_frame
waits_without_frame:
	sub sp, sp, #16
	mov x8, sp
	stlr x8, [x0]
	add sp, sp, #16
1:
	ldar w8, [x1]
	cbz w8, 1b
	ret

//> static_callee_missing: unknown
//>   reason has give it external linkage
	.globl static_callee_missing
static_callee_missing:
	mov w8, #1
	str w8, [x0]
	b unlisted

//> library_result_not_extended: unsound (value)
	.globl library_result_not_extended
library_result_not_extended:
	mov w1, #1
	mov w2, #0
	b __atomic_exchange_1

//> result_in_memory: sound
	.globl result_in_memory
result_in_memory:
	sub sp, sp, #32
	str x30, [sp, #24]
	ldr w0, [x0]
	mov x8, sp
	bl make
	ldr x0, [sp]
	ldr x30, [sp, #24]
	add sp, sp, #32
	ret

//> unlisted: unknown
