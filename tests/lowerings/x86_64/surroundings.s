#> gate --target x86_64 --max-threads 2 surroundings.ll

# What compilers emit round atomics: jump tables, stack protectors, structures and vector copies.

#> jump_table: sound
	.globl jump_table
jump_table:
	xorl %eax, %eax
	cmpl $1, %esi
	ja .Ljump_table_none
	movl %esi, %esi
	leaq .Ljump_table_table(%rip), %rcx
	movslq (%rcx,%rsi,4), %rdx
	addq %rcx, %rdx
	notrack jmpq *%rdx
.Ljump_table_read:
	movl (%rdi), %eax
	retq
.Ljump_table_write:
	xchgl %eax, (%rdi)
	xorl %eax, %eax
.Ljump_table_none:
	retq
	.section .rodata
	.p2align 2
.Ljump_table_table:
	.long .Ljump_table_read-.Ljump_table_table
	.long .Ljump_table_write-.Ljump_table_table
	.text

#> entries_swapped: unsound (value)
	.globl entries_swapped
entries_swapped:
	xorl %eax, %eax
	cmpl $1, %esi
	ja .Lentries_swapped_none
	movl %esi, %esi
	leaq .Lentries_swapped_table(%rip), %rcx
	movslq (%rcx,%rsi,4), %rdx
	addq %rcx, %rdx
	notrack jmpq *%rdx
.Lentries_swapped_read:
	movl (%rdi), %eax
	retq
.Lentries_swapped_write:
	xchgl %eax, (%rdi)
	xorl %eax, %eax
.Lentries_swapped_none:
	retq
	.section .rodata
	.p2align 2
.Lentries_swapped_table:
	.long .Lentries_swapped_write-.Lentries_swapped_table
	.long .Lentries_swapped_read-.Lentries_swapped_table
	.text

#> entry_not_extended: not sound
	.globl entry_not_extended
entry_not_extended:
	xorl %eax, %eax
	cmpl $1, %esi
	ja .Lentry_not_extended_none
	movl %esi, %esi
	leaq .Lentry_not_extended_table(%rip), %rcx
	movl (%rcx,%rsi,4), %edx
	addq %rcx, %rdx
	notrack jmpq *%rdx
.Lentry_not_extended_read:
	movl (%rdi), %eax
	retq
.Lentry_not_extended_write:
	xchgl %eax, (%rdi)
	xorl %eax, %eax
.Lentry_not_extended_none:
	retq
	.section .rodata
	.p2align 2
.Lentry_not_extended_table:
	.long .Lentry_not_extended_read-.Lentry_not_extended_table
	.long .Lentry_not_extended_write-.Lentry_not_extended_table
	.text

#> case_without_fence: unsound (order)
	.globl case_without_fence
case_without_fence:
	xorl %eax, %eax
	cmpl $1, %esi
	ja .Lcase_without_fence_none
	movl %esi, %esi
	leaq .Lcase_without_fence_table(%rip), %rcx
	movslq (%rcx,%rsi,4), %rdx
	addq %rcx, %rdx
	notrack jmpq *%rdx
.Lcase_without_fence_read:
	movl (%rdi), %eax
	retq
.Lcase_without_fence_write:
	movl %eax, (%rdi)
	xorl %eax, %eax
.Lcase_without_fence_none:
	retq
	.section .rodata
	.p2align 2
.Lcase_without_fence_table:
	.long .Lcase_without_fence_read-.Lcase_without_fence_table
	.long .Lcase_without_fence_write-.Lcase_without_fence_table
	.text

#> protected: sound
	.globl protected
protected:
	endbr64
	subq $24, %rsp
	movq %fs:40, %rax
	movq %rax, 16(%rsp)
	movl (%rdi), %eax
	movq 16(%rsp), %rdx
	subq %fs:40, %rdx
	jne 1f
	addq $24, %rsp
	retq
1:
	callq __stack_chk_fail@PLT

#> guard_overwritten: not sound
	.globl guard_overwritten
guard_overwritten:
	subq $24, %rsp
	movq %fs:40, %rax
	movq %rax, 16(%rsp)
	movl (%rdi), %eax
	movl %eax, 20(%rsp)
	movq 16(%rsp), %rdx
	subq %fs:40, %rdx
	jne 1f
	addq $24, %rsp
	retq
1:
	callq __stack_chk_fail@PLT

#> result_pointer: sound
	.globl result_pointer
result_pointer:
	movq %rdi, %rax
	movq (%rsi), %rcx
	movq %rcx, (%rdi)
	retq

#> pointer_not_returned: unsound (value)
#>   reason has does not return the address of its result
	.globl pointer_not_returned
pointer_not_returned:
	movq (%rsi), %rcx
	movq %rcx, (%rdi)
	retq

# The copy is on the stack and takes no register, and the function may write to it.
#> by_value: sound
	.globl by_value
by_value:
	movq 24(%rsp), %rax
	movq $0, 24(%rsp)
	movq %rax, (%rdi)
	retq

#> wrong_member: unsound (value)
	.globl wrong_member
wrong_member:
	movq 16(%rsp), %rax
	movq %rax, (%rdi)
	retq

# The ranges of a memcpy do not overlap, so a store may come before a later load.
#> copy_in_turns: sound
	.globl copy_in_turns
copy_in_turns:
	movups (%rsi), %xmm0
	movups %xmm0, (%rdi)
	movups 16(%rsi), %xmm0
	movups %xmm0, 16(%rdi)
	movl $1, (%rdx)
	retq

#> move_in_turns: unsound (value)
	.globl move_in_turns
move_in_turns:
	movups (%rsi), %xmm0
	movups %xmm0, (%rdi)
	movups 16(%rsi), %xmm0
	movups %xmm0, 16(%rdi)
	movl $1, (%rdx)
	retq

#> copy_by_ymm: sound
	.globl copy_by_ymm
copy_by_ymm:
	vmovups (%rsi), %ymm0
	vmovups %ymm0, (%rdi)
	movl $1, (%rdx)
	vzeroupper
	retq

#> copy_needs_alignment: unsound (value)
#>   reason has not aligned to 32 bytes
	.globl copy_needs_alignment
copy_needs_alignment:
	vmovaps (%rsi), %ymm0
	vmovups %ymm0, (%rdi)
	movl $1, (%rdx)
	vzeroupper
	retq
