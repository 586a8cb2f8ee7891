#> gate --target riscv32 --max-threads 2 libatomic.ll

#> fetch_add: sound
	.globl fetch_add
fetch_add:
	li a3, 4
	tail __atomic_fetch_add_8

#> fetch_add_between_fences: sound
	.globl fetch_add_between_fences
fetch_add_between_fences:
	addi sp, sp, -16
	sw ra, 12(sp)
	fence rw, w
	li a3, 0
	call __atomic_fetch_add_8
	fence r, rw
	lw ra, 12(sp)
	addi sp, sp, 16
	ret

#> fetch_add_only_acquires: unsound (order)
#>   replays
#>   replay/target has amoswap.w.aq
	.globl fetch_add_only_acquires
fetch_add_only_acquires:
	li a3, 2
	tail __atomic_fetch_add_8

#> fetch_add_without_order: unsound (value)
#>   cause has argument 3 of this call must be one of
	.globl fetch_add_without_order
fetch_add_without_order:
	tail __atomic_fetch_add_8

#> add_fetch: unsound (value)
	.globl add_fetch
add_fetch:
	li a3, 4
	tail __atomic_add_fetch_8

#> fetch_add_of_next_word: unsound (value)
	.globl fetch_add_of_next_word
fetch_add_of_next_word:
	addi a0, a0, 8
	li a3, 4
	tail __atomic_fetch_add_8

#> full_barrier: sound
	.globl full_barrier
full_barrier:
	tail __sync_fetch_and_add_8

#> compare_exchange: sound
	.globl compare_exchange
compare_exchange:
	addi sp, sp, -16
	sw ra, 12(sp)
	sw zero, 0(sp)
	sw zero, 4(sp)
	mv a3, a2
	mv a2, a1
	mv a1, sp
	li a4, 2
	li a5, 2
	call __atomic_compare_exchange_8
	lw ra, 12(sp)
	addi sp, sp, 16
	ret

#> failure_relaxed: unsound (order)
#>   cause has failing cmpxchg
	.globl failure_relaxed
failure_relaxed:
	addi sp, sp, -16
	sw ra, 12(sp)
	sw zero, 0(sp)
	sw zero, 4(sp)
	mv a3, a2
	mv a2, a1
	mv a1, sp
	li a4, 2
	li a5, 0
	call __atomic_compare_exchange_8
	lw ra, 12(sp)
	addi sp, sp, 16
	ret

#> misaligned: sound
	.globl misaligned
misaligned:
	addi sp, sp, -16
	sw ra, 12(sp)
	mv a1, a0
	li a0, 4
	mv a2, sp
	li a3, 2
	call __atomic_load
	lw a0, 0(sp)
	lw ra, 12(sp)
	addi sp, sp, 16
	ret

#> misaligned_relaxed: unsound (order)
	.globl misaligned_relaxed
misaligned_relaxed:
	addi sp, sp, -16
	sw ra, 12(sp)
	mv a1, a0
	li a0, 4
	mv a2, sp
	li a3, 0
	call __atomic_load
	lw a0, 0(sp)
	lw ra, 12(sp)
	addi sp, sp, 16
	ret

#> size_too_small: unsound (value)
	.globl size_too_small
size_too_small:
	addi sp, sp, -16
	sw ra, 12(sp)
	mv a1, a0
	li a0, 2
	mv a2, sp
	li a3, 2
	call __atomic_load
	lw a0, 0(sp)
	lw ra, 12(sp)
	addi sp, sp, 16
	ret

#> size_of_no_access: unsound (value)
#>   cause has a size that no atomic access of the source has
	.globl size_of_no_access
size_of_no_access:
	addi sp, sp, -16
	sw ra, 12(sp)
	mv a1, a0
	li a0, 3
	mv a2, sp
	li a3, 2
	call __atomic_load
	lw a0, 0(sp)
	lw ra, 12(sp)
	addi sp, sp, 16
	ret

#> sized_form_misaligned: unsound (value)
#>   cause has may be misaligned
	.globl sized_form_misaligned
sized_form_misaligned:
	li a1, 2
	tail __atomic_load_4

#> inline_misaligned: unknown
#>   reason has supported only as a call of libatomic
	.globl inline_misaligned
inline_misaligned:
	lw a0, 0(a0)
	fence r, rw
	ret

#> three_words: sound
	.globl three_words
three_words:
	addi sp, sp, -16
	sw ra, 12(sp)
	mv a1, a0
	li a0, 12
	mv a2, sp
	li a3, 2
	call __atomic_load
	lw a0, 0(sp)
	lw ra, 12(sp)
	addi sp, sp, 16
	ret

#> three_words_relaxed: not sound
	.globl three_words_relaxed
three_words_relaxed:
	addi sp, sp, -16
	sw ra, 12(sp)
	mv a1, a0
	li a0, 12
	mv a2, sp
	li a3, 0
	call __atomic_load
	lw a0, 0(sp)
	lw ra, 12(sp)
	addi sp, sp, 16
	ret
