#> gate --target x86_64 --max-threads 2 exceptions.ll

# GCC holds back floating-point exceptions during an update, and raises those of its last round.

#> held: sound
	.globl held
held:
	subq $56, %rsp
	fnstenv 16(%rsp)
	fnclex
	stmxcsr 8(%rsp)
	movl 8(%rsp), %edx
	andl $-64, %edx
	orl $8064, %edx
	movl %edx, 12(%rsp)
	ldmxcsr 12(%rsp)
	movq (%rdi), %rax
1:
	movq %rax, %xmm1
	addsd %xmm0, %xmm1
	movq %xmm1, %rcx
	lock cmpxchgq %rcx, (%rdi)
	jne 1b
	movq %rax, (%rsp)
	fnstsw %ax
	fldenv 16(%rsp)
	ldmxcsr 8(%rsp)
	movzwl %ax, %edi
	call __atomic_feraiseexcept@PLT
	movsd (%rsp), %xmm0
	addq $56, %rsp
	ret

#> rounds_down: unknown
#>   reason has a change to the rounding
	.globl rounds_down
rounds_down:
	subq $56, %rsp
	fnstenv 16(%rsp)
	fnclex
	stmxcsr 8(%rsp)
	movl 8(%rsp), %edx
	andl $-64, %edx
	orl $16256, %edx
	movl %edx, 12(%rsp)
	ldmxcsr 12(%rsp)
	movq (%rdi), %rax
1:
	movq %rax, %xmm1
	addsd %xmm0, %xmm1
	movq %xmm1, %rcx
	lock cmpxchgq %rcx, (%rdi)
	jne 1b
	movq %rax, (%rsp)
	fnstsw %ax
	fldenv 16(%rsp)
	ldmxcsr 8(%rsp)
	movzwl %ax, %edi
	call __atomic_feraiseexcept@PLT
	movsd (%rsp), %xmm0
	addq $56, %rsp
	ret

#> environment_from_elsewhere: unknown
#>   reason has the x87's environment
	.globl environment_from_elsewhere
environment_from_elsewhere:
	subq $56, %rsp
	fnstenv 16(%rsp)
	fnclex
	stmxcsr 8(%rsp)
	movl 8(%rsp), %edx
	andl $-64, %edx
	orl $8064, %edx
	movl %edx, 12(%rsp)
	ldmxcsr 12(%rsp)
	movq (%rdi), %rax
1:
	movq %rax, %xmm1
	addsd %xmm0, %xmm1
	movq %xmm1, %rcx
	lock cmpxchgq %rcx, (%rdi)
	jne 1b
	movq %rax, (%rsp)
	fnstsw %ax
	fldenv 20(%rsp)
	ldmxcsr 8(%rsp)
	movzwl %ax, %edi
	call __atomic_feraiseexcept@PLT
	movsd (%rsp), %xmm0
	addq $56, %rsp
	ret
