#> gate --target x86_64 --max-threads 2 linkage.ll

#> weak_callee: sound
	.weak weak_callee
	.type weak_callee,@function
weak_callee:
	movl $1, (%rdi)
	retq

#> local_callee: sound
	.globl local_callee
	.type local_callee,@function
local_callee:
	movl $1, (%rdi)
	retq

#> preemptible_callee: sound
	.globl preemptible_callee
	.type preemptible_callee,@function
preemptible_callee:
	movl $1, (%rdi)
	retq

#> keeps_across_weak: unsound (value)
	.globl keeps_across_weak
	.type keeps_across_weak,@function
keeps_across_weak:
	pushq %rax
	callq weak_callee
	movl $2, (%rsi)
	popq %rax
	retq

#> saves_across_weak: sound
	.globl saves_across_weak
	.type saves_across_weak,@function
saves_across_weak:
	pushq %rbx
	movq %rsi, %rbx
	callq weak_callee
	movl $2, (%rbx)
	popq %rbx
	retq

#> keeps_across_preemptible: unsound (value)
	.globl keeps_across_preemptible
	.type keeps_across_preemptible,@function
keeps_across_preemptible:
	pushq %rax
	callq preemptible_callee@PLT
	movl $2, (%rsi)
	popq %rax
	retq

#> keeps_across_local: sound
	.globl keeps_across_local
	.type keeps_across_local,@function
keeps_across_local:
	pushq %rax
	callq local_callee
	movl $2, (%rsi)
	popq %rax
	retq

#> protected: sound
	.globl protected
	.type protected,@function
protected:
	pushq %rax
	movq %fs:40, %rax
	movq %rax, (%rsp)
	movl $1, (%rdi)
	movq %fs:40, %rax
	cmpq (%rsp), %rax
	jne 1f
	popq %rax
	retq
1:
	callq __stack_chk_fail@PLT

#> unprotected: unsound (value)
#>   reason has no stack protector
	.globl unprotected
	.type unprotected,@function
unprotected:
	movl $1, (%rdi)
	retq

#> not_exported: unknown
#>   reason has does not export
	.type not_exported,@function
not_exported:
	movl $1, (%rdi)
	retq

#> indirect: unknown
#>   reason has ifunc
	.globl indirect
	.type indirect,@gnu_indirect_function
indirect:
	movl $1, (%rdi)
	retq

#> local_exec_elsewhere: unknown
#>   reason has the local-exec model
	.globl local_exec_elsewhere
	.type local_exec_elsewhere,@function
local_exec_elsewhere:
	movl $1, %fs:elsewhere@TPOFF
	retq

#> local_exec_defined: sound
	.globl local_exec_defined
	.type local_exec_defined,@function
local_exec_defined:
	movl $1, %fs:preemptible@TPOFF
	retq

#> local_dynamic_preemptible: unknown
#>   reason has the local-dynamic model
	.globl local_dynamic_preemptible
	.type local_dynamic_preemptible,@function
local_dynamic_preemptible:
	pushq %rax
	leaq preemptible@TLSLD(%rip), %rdi
	callq __tls_get_addr@PLT
	movl $1, preemptible@DTPOFF(%rax)
	popq %rax
	retq

#> local_dynamic_own: sound
	.globl local_dynamic_own
	.type local_dynamic_own,@function
local_dynamic_own:
	pushq %rax
	leaq own@TLSLD(%rip), %rdi
	callq __tls_get_addr@PLT
	movl $1, own@DTPOFF(%rax)
	popq %rax
	retq

#> aliased: unknown
#>   reason has 'y' and 'x' one address
	.globl aliased
	.type aliased,@function
aliased:
	movl $1, y(%rip)
	retq

#> overlaid: unknown
#>   reason has 'u' and 'v' one address
	.globl overlaid
	.type overlaid,@function
overlaid:
	movl $1, u(%rip)
	retq
	.size overlaid, .-overlaid

	.local x
	.comm x,4,4
	.set y,x

	.data
	.p2align 2
u:
v:
	.long 0
