#> gate --max-threads 2 convention.ll

	.syntax unified
	.eabi_attribute 28, 1
	.text

# A pair starts at an even register, and is aligned on the stack.

#> fifth_word: sound
	.globl fifth_word
fifth_word:
	ldr r1, [sp, #16]
	str r1, [r0]
	bx lr

#> fifth_word_unpadded: unsound (value)
	.globl fifth_word_unpadded
fifth_word_unpadded:
	ldr r1, [sp, #12]
	str r1, [r0]
	bx lr

#> skipped_register: unsound (value)
	.globl skipped_register
skipped_register:
	str r1, [r0]
	bx lr

#> overwrites_its_argument: sound
	.globl overwrites_its_argument
overwrites_its_argument:
	ldr r1, [sp]
	str r0, [sp]
	str r1, [r0]
	bx lr

#> overwrites_its_caller: unsound (value)
#>   reason has caller's frame
	.globl overwrites_its_caller
overwrites_its_caller:
	ldr r1, [sp]
	str r0, [sp, #4]
	str r1, [r0]
	bx lr

# A float fills the gap that a double has left.

#> back_filled: sound
	.globl back_filled
back_filled:
	vstr s1, [r0]
	bx lr

#> not_back_filled: unsound (value)
	.globl not_back_filled
not_back_filled:
	vstr s4, [r0]
	bx lr

#> helper_takes_general_registers: sound
	.globl helper_takes_general_registers
helper_takes_general_registers:
	push {r4, lr}
	mov r4, r0
	vmov r0, r1, d0
	bl __aeabi_fadd
	str r0, [r4]
	pop {r4, pc}

#> helper_clobbers: unsound (value)
	.globl helper_clobbers
helper_clobbers:
	push {r4, lr}
	mov r3, r0
	vmov r0, r1, d0
	bl __aeabi_fadd
	str r0, [r3]
	pop {r4, pc}

#> call_misaligned: unsound (value)
#>   reason has misaligned
	.globl call_misaligned
call_misaligned:
	push {r4, r5, lr}
	mov r4, r0
	vmov r0, r1, d0
	bl __aeabi_fadd
	str r0, [r4]
	pop {r4, r5, pc}

#> loses_d8: unsound (value)
#>   reason has does not restore
	.globl loses_d8
loses_d8:
	vmov s17, r1
	str r1, [r0]
	bx lr

#> returns_elsewhere: unsound (value)
#>   reason has return address
	.globl returns_elsewhere
returns_elsewhere:
	push {r4, r5}
	str r1, [r0]
	pop {r4, pc}

#> no_red_zone: unsound (value)
	.globl no_red_zone
no_red_zone:
	str r1, [sp, #-4]
	ldr r2, [sp, #-4]
	str r2, [r0]
	bx lr

#> conditional_epilogue: sound
	.globl conditional_epilogue
conditional_epilogue:
	push {r4, lr}
	sub sp, sp, #8
1:
	ldrex r4, [r0]
	strex r3, r1, [r0]
	cmp r3, #0
	addeq sp, sp, #8
	popeq {r4, lr}
	bxeq lr
	b 1b

#> conditional_epilogue_too_short: unsound (value)
	.globl conditional_epilogue_too_short
conditional_epilogue_too_short:
	push {r4, lr}
	sub sp, sp, #8
1:
	ldrex r4, [r0]
	strex r3, r1, [r0]
	cmp r3, #0
	addeq sp, sp, #4
	popeq {r4, pc}
	b 1b

#> conditional_stack_pointer: sound
	.globl conditional_stack_pointer
conditional_stack_pointer:
	push {r4, lr}
	sub sp, sp, #8
1:
	ldrex r4, [r0]
	strex r3, r1, [r0]
	cmp r3, #0
	addeq sp, sp, #8
	bne 1b
	pop {r4, pc}
