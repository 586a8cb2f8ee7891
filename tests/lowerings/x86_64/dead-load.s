#> gate --target x86_64 --max-threads 2 dead-load.ll

#> dropped: sound
	.globl dropped
	.type dropped,@function
dropped:
	cmpl $0, (%rsi)
	je 1f
	movl (%rdi), %eax
	retq
1:
	xorl %eax, %eax
	retq

#> kept: sound
	.globl kept
	.type kept,@function
kept:
	movl (%rdi), %ecx
	cmpl $0, (%rsi)
	je 1f
	movl (%rdi), %eax
	retq
1:
	xorl %eax, %eax
	retq

#> reused: unsound (order)
	.globl reused
	.type reused,@function
reused:
	movl (%rdi), %eax
	cmpl $0, (%rsi)
	je 1f
	retq
1:
	xorl %eax, %eax
	retq
