#> gate --target ppc64le --max-threads 2 linked.ll

	.abiversion 2
	.text

#> local_exec: sound
	.globl local_exec
local_exec:
	addis 3, 13, own@tprel@ha
	lwz 3, own@tprel@l(3)
	blr

#> initial_exec: sound
	.globl initial_exec
initial_exec:
.Linitial_exec_entry:
	addis 2, 12, .TOC.-.Linitial_exec_entry@ha
	addi 2, 2, .TOC.-.Linitial_exec_entry@l
	.localentry initial_exec, 8
	addis 3, 2, own@got@tprel@ha
	ld 3, own@got@tprel@l(3)
	lwzx 3, 3, own@tls
	blr

#> general_dynamic: sound
	.globl general_dynamic
general_dynamic:
.Lgeneral_dynamic_entry:
	addis 2, 12, .TOC.-.Lgeneral_dynamic_entry@ha
	addi 2, 2, .TOC.-.Lgeneral_dynamic_entry@l
	.localentry general_dynamic, 8
	mflr 0
	stdu 1, -32(1)
	std 0, 48(1)
	addis 3, 2, own@got@tlsgd@ha
	addi 3, 3, own@got@tlsgd@l
	bl __tls_get_addr(own@tlsgd)
	nop
	lwz 3, 0(3)
	addi 1, 1, 32
	ld 0, 16(1)
	mtlr 0
	blr

#> local_dynamic: sound
	.globl local_dynamic
local_dynamic:
	mflr 0
	stdu 1, -32(1)
	std 0, 48(1)
	paddi 3, 0, own@got@tlsld@pcrel, 1
	bl __tls_get_addr@notoc(own@tlsld)
	paddi 3, 3, own@DTPREL
	lwz 3, 0(3)
	addi 1, 1, 32
	ld 0, 16(1)
	mtlr 0
	blr

#> local_dynamic_without_offset: unsound (value)
	.globl local_dynamic_without_offset
local_dynamic_without_offset:
	mflr 0
	stdu 1, -32(1)
	std 0, 48(1)
	paddi 3, 0, own@got@tlsld@pcrel, 1
	bl __tls_get_addr@notoc(own@tlsld)
	lwz 3, 0(3)
	addi 1, 1, 32
	ld 0, 16(1)
	mtlr 0
	blr

#> jump_table: sound
	.globl jump_table
jump_table:
.Ljump_table_entry:
	addis 2, 12, .TOC.-.Ljump_table_entry@ha
	addi 2, 2, .TOC.-.Ljump_table_entry@l
	.localentry jump_table, 8
	cmplwi 4, 1
	bgtlr
	clrldi 5, 4, 32
	addis 9, 2, .Ljump_table_table@toc@ha
	addi 9, 9, .Ljump_table_table@toc@l
	sldi 5, 5, 2
	lwax 10, 9, 5
	add 10, 10, 9
	mtctr 10
	bctr
.Ljump_table_table:
	.long .Ljump_table_a-.Ljump_table_table
	.long .Ljump_table_b-.Ljump_table_table
.Ljump_table_a:
	lwsync
.Ljump_table_b:
	stw 4, 0(3)
	blr

#> jump_table_reversed: unsound (order)
	.globl jump_table_reversed
jump_table_reversed:
.Ljump_table_reversed_entry:
	addis 2, 12, .TOC.-.Ljump_table_reversed_entry@ha
	addi 2, 2, .TOC.-.Ljump_table_reversed_entry@l
	.localentry jump_table_reversed, 8
	cmplwi 4, 1
	bgtlr
	clrldi 5, 4, 32
	addis 9, 2, .Ljump_table_reversed_table@toc@ha
	addi 9, 9, .Ljump_table_reversed_table@toc@l
	sldi 5, 5, 2
	lwax 10, 9, 5
	add 10, 10, 9
	mtctr 10
	bctr
.Ljump_table_reversed_table:
	.long .Ljump_table_reversed_b-.Ljump_table_reversed_table
	.long .Ljump_table_reversed_a-.Ljump_table_reversed_table
.Ljump_table_reversed_a:
	lwsync
.Ljump_table_reversed_b:
	stw 4, 0(3)
	blr

#> argument_on_the_stack: sound
	.globl argument_on_the_stack
argument_on_the_stack:
	ld 4, 104(1)
	std 4, 0(3)
	blr

#> slot_of_the_float: unsound (value)
	.globl slot_of_the_float
slot_of_the_float:
	ld 4, 96(1)
	std 4, 0(3)
	blr

#> vector_copy: sound
	.globl vector_copy
vector_copy:
	lxv 0, 0(4)
	xxswapd 0, 0
	stxvd2x 0, 0, 3
	lwsync
	blr

#> vector_copy_reversed: unsound (value)
	.globl vector_copy_reversed
vector_copy_reversed:
	lxv 0, 0(4)
	stxvd2x 0, 0, 3
	lwsync
	blr
