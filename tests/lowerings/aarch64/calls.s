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
