#> gate --target x86_64 --max-threads 2 variadic.ll

	.text

#> counted: sound
	.globl counted
counted:
	movl $1, (%rdi)
	movb $1, %al
	jmp log@PLT

#> counted_as_none: unsound (value)
	.globl counted_as_none
counted_as_none:
	movl $1, (%rdi)
	xorl %eax, %eax
	jmp log@PLT

#> not_counted: unsound (value)
	.globl not_counted
not_counted:
	movl $1, (%rdi)
	jmp log@PLT
