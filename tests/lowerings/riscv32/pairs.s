#> gate --target riscv32 --max-threads 2 pairs.ll

# Values of two words, in Zacas and in the ILP32D convention.

	.attribute 5, "rv32i2p1_a2p1_f2p2_d2p2_zacas1p0"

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
	amocas.d.aqrl a4, a6, (a1)
	xor a2, a2, a4
	xor a3, a3, a5
	or a2, a2, a3
	seqz a2, a2
	sw a4, 0(t1)
	sw a5, 4(t1)
	sb a2, 8(t1)
	ret

#> compare_without_fence: unsound (order)
	.globl compare_without_fence
compare_without_fence:
	mv t1, a0
	mv a6, a4
	mv a7, a5
	mv a4, a2
	mv a5, a3
	amocas.d.aqrl a4, a6, (a1)
	xor a2, a2, a4
	xor a3, a3, a5
	or a2, a2, a3
	seqz a2, a2
	sw a4, 0(t1)
	sw a5, 4(t1)
	sb a2, 8(t1)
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
	amocas.d.aqrl a4, a6, (a1)
	xor a2, a2, a4
	xor a3, a3, a5
	or a2, a2, a3
	seqz a2, a2
	sw a4, 0(t1)
	sw a5, 4(t1)
	sb a2, 8(t1)
	ret

# x0 stands for a pair of zeros, and not for x0 and x1.
#> load_by_zero_pair: sound
	.globl load_by_zero_pair
load_by_zero_pair:
	li a2, 0
	li a3, 0
	amocas.d.aq a2, zero, (a0)
	mv a0, a2
	mv a1, a3
	ret

# FLD is atomic only where a general register has 64 bits.
#> load_by_fld: not sound
	.globl load_by_fld
load_by_fld:
	fld fa0, 0(a0)
	ret

# A pair may straddle the last register and the stack.
#> split_argument: sound
	.globl split_argument
split_argument:
	lw a1, 0(sp)
	sw a1, 0(a0)
	ret

# All on the stack, it is aligned to its size.
#> aligned_argument: sound
	.globl aligned_argument
aligned_argument:
	lw a1, 12(sp)
	sw a1, 0(a0)
	ret

#> packed_argument: unsound (value)
	.globl packed_argument
packed_argument:
	lw a1, 8(sp)
	sw a1, 0(a0)
	ret

# A shift takes five bits of its amount, where RV64 takes six.
#> shift_by_five_bits: sound
	.globl shift_by_five_bits
shift_by_five_bits:
	lw a0, 0(a0)
	srl a0, a0, a1
	ret

#> add_without_acquire: unsound (order)
#>   replays
	.globl add_without_acquire
add_without_acquire:
	amoadd.w a0, a1, (a0)
	ret

# A large structure is passed as a pointer to a copy, which the caller does not read again.
#> dead_store_dropped: unknown
#>   reason has dead on return
	.globl dead_store_dropped
dead_store_dropped:
	sw zero, 0(a0)
	ret

# The helper returns an unsigned char, so its result is extended already.
#> byte_by_helper: sound
	.globl byte_by_helper
byte_by_helper:
	tail __sync_fetch_and_add_1@plt
