#> gate --target riscv64 --max-threads 2 narrowed-atomic.ll

	.text

#> half_is_used: unknown
#>   reason has contexts do not mix sizes
	.globl half_is_used
	.type half_is_used,@function
half_is_used:
	lw a0, 0(a0)
	ret
	.size half_is_used, .-half_is_used

#> half_is_lost: unsound (value)
	.globl half_is_lost
	.type half_is_lost,@function
half_is_lost:
	lwu a0, 0(a0)
	ret
	.size half_is_lost, .-half_is_lost

#> two_halves: unsound (atomicity)
	.globl two_halves
	.type two_halves,@function
two_halves:
	lwu a1, 0(a0)
	lw a0, 4(a0)
	slli a0, a0, 32
	or a0, a0, a1
	ret
	.size two_halves, .-two_halves
