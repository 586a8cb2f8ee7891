#> gate --target riscv32 --max-threads 2 old-attribute.ll

# LLVM 14 names a version of A in which later assemblers find no instructions.

	.attribute 5, "rv32i2p0_a2p0"

#> add: sound
	.globl add
add:
	amoadd.w.aq a0, a1, (a0)
	ret
