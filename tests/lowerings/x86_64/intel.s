#> gate --target x86_64 --max-threads 2 intel.ll

# Intel's syntax, as LLVM and GCC write it.

	.intel_syntax noprefix

#> by_llvm: sound
	.globl by_llvm
by_llvm:
	lea rcx, [rip + array]
	mov ax, 3
	lock xadd word ptr [rcx + 2*rdi], ax
	movsx rax, ax
	ret

#> by_gcc: sound
	.globl by_gcc
by_gcc:
	mov eax, 3
	lock xadd WORD PTR array[0+rdi*2], ax
	cwde
	movsx rax, eax
	ret

#> by_offset: sound
	.globl by_offset
by_offset:
	mov ecx, OFFSET FLAT:array
	mov eax, 3
	lock xadd WORD PTR 0[rcx+rdi*2], ax
	cwde
	cdqe
	ret

#> wrong_scale: unsound (value)
	.globl wrong_scale
wrong_scale:
	lea rcx, [rip + array]
	mov ax, 3
	lock xadd word ptr [rcx + 4*rdi], ax
	movsx rax, ax
	ret

#> wrong_size: unsound (value)
	.globl wrong_size
wrong_size:
	mov qword ptr [rdi], 1
	ret
