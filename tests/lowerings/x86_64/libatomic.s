#> gate --target x86_64 --max-threads 2 libatomic.ll

#> load: sound
	.globl load
load:
	movl $2, %esi
	jmp __atomic_load_16@PLT

#> buffer_in_red_zone: unsound (value)
	.globl buffer_in_red_zone
buffer_in_red_zone:
	movq %rsi, -16(%rsp)
	leaq -16(%rsp), %rdx
	movq %rdi, %rsi
	movl $8, %edi
	movl $3, %ecx
	jmp __atomic_store

#> buffer_in_frame: sound
	.globl buffer_in_frame
buffer_in_frame:
	pushq %rsi
	movq %rsp, %rdx
	movq %rdi, %rsi
	movl $8, %edi
	movl $3, %ecx
	callq __atomic_store
	popq %rax
	retq

#> load_relaxed: unsound (order)
#>   cause is the library is asked for a weaker ordering than the source's
	.globl load_relaxed
load_relaxed:
	xorl %esi, %esi
	jmp __atomic_load_16@PLT
