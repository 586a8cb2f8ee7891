#> gate --target x86_64 --max-threads 2 thread-locals.ll

# Each model of thread-local storage, and a step that it cannot do without.

#> local_exec: sound
	.globl local_exec
local_exec:
	movl %fs:own@TPOFF, %eax
	retq

#> from_thread_pointer: sound
	.globl from_thread_pointer
from_thread_pointer:
	movq %fs:0, %rax
	movl own@tpoff(%rax), %eax
	retq

#> without_segment: unsound (value)
	.globl without_segment
without_segment:
	movl own@TPOFF, %eax
	retq

#> as_plain_variable: unknown
#>   reason has is thread-local in the source only
	.globl as_plain_variable
as_plain_variable:
	movl own(%rip), %eax
	retq

#> initial_exec: sound
	.globl initial_exec
initial_exec:
	movq own@GOTTPOFF(%rip), %rax
	movl %fs:(%rax), %eax
	retq

#> entry_not_loaded: not sound
	.globl entry_not_loaded
entry_not_loaded:
	leaq own@GOTTPOFF(%rip), %rax
	movl %fs:(%rax), %eax
	retq

#> general_dynamic: sound
	.globl general_dynamic
general_dynamic:
	pushq %rax
	data16 leaq own@tlsgd(%rip), %rdi
	.value 0x6666
	rex64
	call __tls_get_addr@PLT
	movl (%rax), %eax
	popq %rcx
	retq

#> index_as_address: unsound (value)
	.globl index_as_address
index_as_address:
	leaq own@TLSGD(%rip), %rax
	movl (%rax), %eax
	retq

#> local_dynamic: sound
	.globl local_dynamic
local_dynamic:
	pushq %rax
	leaq own@TLSLD(%rip), %rdi
	callq __tls_get_addr@PLT
	movl own@DTPOFF(%rax), %eax
	popq %rcx
	retq

#> without_offset: unsound (value)
	.globl without_offset
without_offset:
	pushq %rax
	leaq own@TLSLD(%rip), %rdi
	callq __tls_get_addr@PLT
	movl (%rax), %eax
	popq %rcx
	retq

#> descriptor: sound
	.globl descriptor
descriptor:
	pushq %rax
	leaq own@TLSDESC(%rip), %rax
	callq *own@TLSCALL(%rax)
	movl %fs:(%rax), %eax
	popq %rcx
	retq
