#> gate --target x86_64 --max-threads 2 quadwords.ll

# 128-bit atomics. Only an aligned move is atomic, and only on a processor that has AVX.

#> max: sound
	.globl max
max:
	pushq %rbx
	movq %rdx, %r8
	movq (%rdi), %rax
	movq 8(%rdi), %rdx
1:
	cmpq %rax, %rsi
	movq %r8, %rcx
	sbbq %rdx, %rcx
	movq %r8, %rcx
	cmovlq %rdx, %rcx
	movq %rsi, %rbx
	cmovlq %rax, %rbx
	lock cmpxchg16b (%rdi)
	jne 1b
	popq %rbx
	retq

#> max_without_borrow: unsound (value)
	.globl max_without_borrow
max_without_borrow:
	pushq %rbx
	movq %rdx, %r8
	movq (%rdi), %rax
	movq 8(%rdi), %rdx
1:
	cmpq %rax, %rsi
	movq %r8, %rcx
	subq %rdx, %rcx
	movq %r8, %rcx
	cmovlq %rdx, %rcx
	movq %rsi, %rbx
	cmovlq %rax, %rbx
	lock cmpxchg16b (%rdi)
	jne 1b
	popq %rbx
	retq

#> move_with_avx: sound
#>   features has avx
	.globl move_with_avx
move_with_avx:
	movdqa (%rdi), %xmm0
	movq %xmm0, %rax
	pextrq $1, %xmm0, %rdx
	retq

#> move_without_avx: not sound
	.globl move_without_avx
move_without_avx:
	movdqa (%rdi), %xmm0
	movq %xmm0, %rax
	pextrq $1, %xmm0, %rdx
	retq

#> unaligned_move: not sound
	.globl unaligned_move
unaligned_move:
	vmovdqu (%rdi), %xmm0
	movq %xmm0, %rax
	pextrq $1, %xmm0, %rdx
	retq

#> store_without_fence: unsound (order)
	.globl store_without_fence
store_without_fence:
	vmovq %rsi, %xmm0
	vpinsrq $1, %rdx, %xmm0, %xmm0
	vmovdqa %xmm0, (%rdi)
	retq

# With one register left, all of the value goes on the stack.
#> argument_on_stack: sound
	.globl argument_on_stack
argument_on_stack:
	vmovaps 8(%rsp), %xmm0
	vmovaps %xmm0, (%rdi)
	retq

#> argument_split: unknown
#>   reason has --abi old-i128
	.globl argument_split
argument_split:
	vmovq %r9, %xmm0
	vpinsrq $1, 8(%rsp), %xmm0, %xmm0
	vmovdqa %xmm0, (%rdi)
	retq
