//> gate --target armv7 --max-threads 2 calls.ll

//> test_and_set: sound
//>   notes has GCC's manual promises only an acquire
	.globl test_and_set
test_and_set:
	b __sync_lock_test_and_set_4

//> expected_extended: sound
	.globl expected_extended
expected_extended:
	uxtb r1, r1
	b __sync_val_compare_and_swap_1

//> expected_not_extended: sound
//>   notes has the ABI has the caller extend it
	.globl expected_not_extended
expected_not_extended:
	b __sync_val_compare_and_swap_1

//> arguments_on_stack: sound
	.globl arguments_on_stack
arguments_on_stack:
	push {r4, lr}
	sub sp, sp, #8
	ldr r0, [r0]
	mov r1, #5
	str r1, [sp]
	bl notify
	add sp, sp, #8
	pop {r4, pc}

//> argument_in_padding: unsound (value)
	.globl argument_in_padding
argument_in_padding:
	push {r4, lr}
	ldr r0, [r0]
	mov r1, #5
	bl notify
	pop {r4, pc}

//> indirect: sound
	.globl indirect
indirect:
	push {r4, lr}
	mov r3, #1
	str r3, [r0]
	blx r1
	pop {r4, pc}

//> fence_lost_before_call: unsound (order)
//>   replays
	.globl fence_lost_before_call
fence_lost_before_call:
	ldr r0, [r0]
	ldr r0, [r0]
	bx r1
