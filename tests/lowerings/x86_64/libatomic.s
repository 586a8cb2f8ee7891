#> gate --target x86_64 --max-threads 2 libatomic.ll

#> load: sound
	.globl load
load:
	movl $2, %esi
	jmp __atomic_load_16@PLT

#> load_relaxed: unsound (order)
#>   cause is the library is asked for a weaker ordering than the source's
	.globl load_relaxed
load_relaxed:
	xorl %esi, %esi
	jmp __atomic_load_16@PLT
