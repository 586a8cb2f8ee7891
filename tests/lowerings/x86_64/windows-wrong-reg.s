#> gate --target x86_64 --max-threads 2 windows-wrong-reg.ll

# Under the Windows triple the first argument is in rcx, not rdi (Microsoft x64 calling
# convention).

#> f: unsound (value)
#>   reason has reaches memory that the source does not

	.text
	.globl f
	.type f,@function
f:
	movl (%rdi), %eax
	retq
	.size f, .-f
