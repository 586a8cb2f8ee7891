#> gate --target i686 --max-threads 2 vector-load.ll

#> quadword: sound
	.globl quadword
	.type quadword,@function
quadword:
	movl 4(%esp), %eax
	movq (%eax), %xmm0
	movd %xmm0, %eax
	psrlq $32, %xmm0
	movd %xmm0, %edx
	retl

#> whole_vector: unsound (atomicity)
#>   reason has does not make this instruction
	.globl whole_vector
	.type whole_vector,@function
whole_vector:
	movl 4(%esp), %eax
	movups (%eax), %xmm0
	movd %xmm0, %eax
	psrlq $32, %xmm0
	movd %xmm0, %edx
	retl
