#> gate --target x86_64 --max-threads 2 no-caller-saved.ll

# The attribute makes every register callee-saved.

#> f: unknown
#>   reason has 'f' must follow the C convention

.text
.globl f
.type f,@function
f:
	movl %esi,%eax
	movl %eax,(%rdi)
	retq
.size f, .-f
