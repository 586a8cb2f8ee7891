#> gate --target ppc64le --max-threads 2 toc.ll

	.abiversion 2
	.text

#> direct: sound
	.globl direct
direct:
	mflr 0
	std 0, 16(1)
	stdu 1, -32(1)
	li 5, 1
	stw 5, 0(3)
	bl notify
	nop
	addi 1, 1, 32
	ld 0, 16(1)
	mtlr 0
	blr

#> no_nop: unsound (value)
	.globl no_nop
no_nop:
	mflr 0
	std 0, 16(1)
	stdu 1, -32(1)
	li 5, 1
	stw 5, 0(3)
	bl notify
	addi 1, 1, 32
	ld 0, 16(1)
	mtlr 0
	blr

#> tail_call: unsound (value)
	.globl tail_call
tail_call:
	li 5, 1
	stw 5, 0(3)
	b notify

#> indirect: sound
	.globl indirect
indirect:
	mflr 0
	std 0, 16(1)
	stdu 1, -32(1)
	li 5, 1
	stw 5, 0(3)
	std 2, 24(1)
	mr 12, 4
	mtctr 4
	bctrl
	ld 2, 24(1)
	addi 1, 1, 32
	ld 0, 16(1)
	mtlr 0
	blr

#> not_reloaded: unsound (value)
	.globl not_reloaded
not_reloaded:
	mflr 0
	std 0, 16(1)
	stdu 1, -32(1)
	li 5, 1
	stw 5, 0(3)
	mr 12, 4
	mtctr 4
	bctrl
	addi 1, 1, 32
	ld 0, 16(1)
	mtlr 0
	blr

#> variadic: sound
	.globl variadic
variadic:
	mflr 0
	std 0, 16(1)
	stdu 1, -96(1)
	li 5, 1
	stw 5, 0(3)
	li 4, 1
	bl log
	nop
	addi 1, 1, 96
	ld 0, 16(1)
	mtlr 0
	blr

#> no_save_area: unsound (value)
	.globl no_save_area
no_save_area:
	mflr 0
	std 0, 16(1)
	stdu 1, -32(1)
	li 5, 1
	stw 5, 0(3)
	li 4, 1
	bl log
	nop
	addi 1, 1, 32
	ld 0, 16(1)
	mtlr 0
	blr
