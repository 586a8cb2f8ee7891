//> gate --target aarch64 --max-threads 2 linked.ll

	.text

//> local_exec: sound
	.globl local_exec
local_exec:
	mrs x8, TPIDR_EL0
	add x8, x8, #:tprel_hi12:own, lsl #12
	add x8, x8, :tprel_lo12_nc:own
	ldr w0, [x8]
	ret

//> local_exec_without_high_part: unsound (value)
	.globl local_exec_without_high_part
local_exec_without_high_part:
	mrs x8, TPIDR_EL0
	add x8, x8, :tprel_lo12_nc:own
	ldr w0, [x8]
	ret

//> initial_exec: sound
	.globl initial_exec
initial_exec:
	adrp x8, :gottprel:own
	ldr x8, [x8, :gottprel_lo12:own]
	mrs x9, TPIDR_EL0
	ldr w0, [x9, x8]
	ret

//> initial_exec_without_thread_pointer: unsound (value)
	.globl initial_exec_without_thread_pointer
initial_exec_without_thread_pointer:
	adrp x8, :gottprel:own
	ldr x8, [x8, :gottprel_lo12:own]
	ldr w0, [x8]
	ret

//> descriptor: sound
	.globl descriptor
descriptor:
	str x30, [sp, #-16]!
	adrp x0, :tlsdesc:own
	ldr x1, [x0, :tlsdesc_lo12:own]
	add x0, x0, :tlsdesc_lo12:own
	.tlsdesccall own
	blr x1
	mrs x8, TPIDR_EL0
	ldr w0, [x8, x0]
	ldr x30, [sp], #16
	ret

//> descriptor_not_called: unsound (value)
	.globl descriptor_not_called
descriptor_not_called:
	str x30, [sp, #-16]!
	adrp x0, :tlsdesc:own
	ldr x1, [x0, :tlsdesc_lo12:own]
	add x0, x0, :tlsdesc_lo12:own
	mrs x8, TPIDR_EL0
	ldr w0, [x8, x0]
	ldr x30, [sp], #16
	ret

//> jump_table: sound
	.globl jump_table
jump_table:
	cmp w1, #1
	b.hi .Ljump_table_out
	mov w8, w1
	adrp x9, .Ljump_table_table
	add x9, x9, :lo12:.Ljump_table_table
	adr x10, .Ljump_table_a
	ldrb w11, [x9, x8]
	add x10, x10, x11, lsl #2
	br x10
.Ljump_table_a:
	stlr w1, [x0]
	ret
.Ljump_table_b:
	str w1, [x0]
.Ljump_table_out:
	ret
	.size jump_table, .-jump_table
	.section .rodata
.Ljump_table_table:
	.byte (.Ljump_table_a-.Ljump_table_a)>>2
	.byte (.Ljump_table_b - .Ljump_table_a) / 4
	.text

//> jump_table_reversed: unsound (order)
	.globl jump_table_reversed
jump_table_reversed:
	cmp w1, #1
	b.hi .Ljump_table_reversed_out
	mov w8, w1
	adrp x9, .Ljump_table_reversed_table
	add x9, x9, :lo12:.Ljump_table_reversed_table
	adr x10, .Ljump_table_reversed_a
	ldrb w11, [x9, x8]
	add x10, x10, x11, lsl #2
	br x10
.Ljump_table_reversed_a:
	stlr w1, [x0]
	ret
.Ljump_table_reversed_b:
	str w1, [x0]
.Ljump_table_reversed_out:
	ret
	.size jump_table_reversed, .-jump_table_reversed
	.section .rodata
.Ljump_table_reversed_table:
	.byte (.Ljump_table_reversed_b-.Ljump_table_reversed_a)>>2
	.byte (.Ljump_table_reversed_a - .Ljump_table_reversed_a) / 4
	.text

//> signed_return: sound
	.globl signed_return
signed_return:
	pacibsp
	stlr wzr, [x0]
	retab

//> floats_in_registers: sound
	.globl floats_in_registers
floats_in_registers:
	str d1, [x0]
	ret

//> vector_argument: sound
	.globl vector_argument
vector_argument:
	st1 { v0.d }[1], [x0]
	ret
