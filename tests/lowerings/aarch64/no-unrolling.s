//> gate --target aarch64 --max-threads 2 --unroll 0 no-unrolling.ll

//> waits: sound
	.globl waits
waits:
1:
	ldar w8, [x0]
	cbz w8, 1b
	ret

//> hangs_on_zero: unsound (value)
	.globl hangs_on_zero
hangs_on_zero:
1:
	ldar w8, [x0]
	cbz w8, 1b
2:
	cbz w1, 2b
	ret
