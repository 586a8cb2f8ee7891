#> gate --target x86_64 --max-threads 2 induction.ll

#> carries_last_read: sound
#>   bounds has values for any number of retries
	.globl carries_last_read
carries_last_read:
	movl (%rdi), %eax
1:
	leal (%rax,%rsi), %ecx
	lock cmpxchgl %ecx, (%rdi)
	jne 1b
	retq

#> spills_last_read: sound
#>   bounds has values for any number of retries
	.globl spills_last_read
spills_last_read:
	movl (%rdi), %eax
	movl %eax, -4(%rsp)
1:
	movl -4(%rsp), %eax
	leal (%rax,%rsi), %ecx
	lock cmpxchgl %ecx, (%rdi)
	movl %eax, -4(%rsp)
	jne 1b
	retq

#> counts_on_the_stack: unknown
#>   reason has this loop of the lowering carries state
	.globl counts_on_the_stack
counts_on_the_stack:
	movl $0, -4(%rsp)
	movl (%rdi), %eax
1:
	movzwl -2(%rsp), %ecx
	incl -4(%rsp)
	addl %eax, %ecx
	addl %esi, %ecx
	lock cmpxchgl %ecx, (%rdi)
	jne 1b
	retq

#> stale_value_arrives_late: unsound (atomicity)
	.globl stale_value_arrives_late
stale_value_arrives_late:
	movl (%rdi), %eax
	xorl %r8d, %r8d
	xorl %r9d, %r9d
	xorl %r10d, %r10d
1:
	leal (%rax,%rsi), %ecx
	addl %r10d, %ecx
	movl %r9d, %r10d
	movl %r8d, %r9d
	movl %eax, %r8d
	lock cmpxchgl %ecx, (%rdi)
	jne 1b
	retq

#> saved_register_drifts: unknown
#>   reason has this loop of the lowering carries state
	.globl saved_register_drifts
saved_register_drifts:
	xorl %r8d, %r8d
	movl (%rdi), %eax
1:
	incl %r8d
	movl %r8d, %r9d
	shrl $20, %r9d
	addq %r9, %rbx
	leal (%rax,%rsi), %ecx
	lock cmpxchgl %ecx, (%rdi)
	jne 1b
	retq

#> counts_in_a_callee: unknown
#>   reason has this loop of the lowering carries state
	.globl counts_in_a_callee
counts_in_a_callee:
	pushq %rbx
	callq retry
	popq %rbx
	retq

	.type retry,@function
retry:
	xorl %r8d, %r8d
	movl (%rdi), %eax
1:
	incl %r8d
	movl %r8d, %ecx
	shrl $20, %ecx
	addl %eax, %ecx
	addl %esi, %ecx
	lock cmpxchgl %ecx, (%rdi)
	jne 1b
	retq
