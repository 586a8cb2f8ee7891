#> gate --target riscv64 --max-threads 2 quadwords.ll

# 128-bit atomics with Zacas.

# The result needs three registers, so the caller passes memory for it in a0.
#> compare_pair: sound
	.globl compare_pair
compare_pair:
	mv t1, a0
	mv a6, a4
	mv a7, a5
	mv a4, a2
	mv a5, a3
	fence rw, rw
	amocas.q.aqrl a4, a6, (a1)
	xor a2, a2, a4
	xor a3, a3, a5
	or a2, a2, a3
	seqz a2, a2
	sd a4, 0(t1)
	sd a5, 8(t1)
	sb a2, 16(t1)
	ret

#> compare_without_fence: unsound (order)
	.globl compare_without_fence
compare_without_fence:
	mv t1, a0
	mv a6, a4
	mv a7, a5
	mv a4, a2
	mv a5, a3
	amocas.q.aqrl a4, a6, (a1)
	xor a2, a2, a4
	xor a3, a3, a5
	or a2, a2, a3
	seqz a2, a2
	sd a4, 0(t1)
	sd a5, 8(t1)
	sb a2, 16(t1)
	ret

#> halves_swapped: unsound (value)
	.globl halves_swapped
halves_swapped:
	mv t1, a0
	mv a6, a5
	mv a7, a4
	mv a4, a2
	mv a5, a3
	fence rw, rw
	amocas.q.aqrl a4, a6, (a1)
	xor a2, a2, a4
	xor a3, a3, a5
	or a2, a2, a3
	seqz a2, a2
	sd a4, 0(t1)
	sd a5, 8(t1)
	sb a2, 16(t1)
	ret

# x0 stands for a pair of zeros, and not for x0 and x1.
#> load_by_zero_pair: sound
	.globl load_by_zero_pair
load_by_zero_pair:
	li a2, 0
	li a3, 0
	amocas.q.aq a2, zero, (a0)
	mv a0, a2
	mv a1, a3
	ret
