#> gate --target x86_64 --max-threads 2 reload.ll

#> reloads_plain_store: sound
	.globl reloads_plain_store
reloads_plain_store:
	movl %edx, (%rsi)
	movl (%rsi), %eax
	movl $1, (%rdi)
	retq

#> reloads_after_release: not sound
	.globl reloads_after_release
reloads_after_release:
	movl %edx, (%rsi)
	movl $1, (%rdi)
	movl (%rsi), %eax
	retq

#> reloads_atomic_store: not sound
	.globl reloads_atomic_store
reloads_atomic_store:
	movl %esi, (%rdi)
	movl (%rdi), %eax
	retq
