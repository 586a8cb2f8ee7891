#> gate --target x86_64 --max-threads 2 windows-convention.ll

# Microsoft's x64 calling convention.

#> in_shadow_space: sound
	.globl in_shadow_space
in_shadow_space:
	movq %rcx, 32(%rsp)
	movq 32(%rsp), %rax
	movl (%rax), %eax
	retq

#> beyond_shadow_space: unsound (value)
#>   reason has its caller's frame
	.globl beyond_shadow_space
beyond_shadow_space:
	movq %rcx, 40(%rsp)
	movl (%rcx), %eax
	retq

#> in_red_zone: unsound (value)
	.globl in_red_zone
in_red_zone:
	movq %rcx, -8(%rsp)
	movq -8(%rsp), %rax
	movl (%rax), %eax
	retq

#> saves_rsi: sound
	.globl saves_rsi
saves_rsi:
	.seh_proc saves_rsi
	pushq %rsi
	.seh_pushreg %rsi
	.seh_endprologue
	movq %rcx, %rsi
	movl (%rsi), %eax
	popq %rsi
	retq
	.seh_endproc

#> clobbers_rsi: unsound (value)
#>   reason has does not restore rsi
	.globl clobbers_rsi
clobbers_rsi:
	movq %rcx, %rsi
	movl (%rsi), %eax
	retq

#> saves_half_of_xmm6: unsound (value)
#>   reason has does not restore high xmm6
	.globl saves_half_of_xmm6
saves_half_of_xmm6:
	movq %xmm6, %rdx
	movd (%rcx), %xmm6
	movd %xmm6, %eax
	movq %rdx, %xmm6
	retq

#> float_by_position: sound
	.globl float_by_position
float_by_position:
	movss %xmm1, (%rcx)
	retq

#> fifth_argument: sound
	.globl fifth_argument
fifth_argument:
	movl 40(%rsp), %eax
	movl %eax, (%rcx)
	retq

#> without_fence: unsound (order)
#>   replays
	.globl without_fence
without_fence:
	movl %edx, (%rcx)
	retq
