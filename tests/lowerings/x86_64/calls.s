#> gate --target x86_64 --max-threads 2 calls.ll

#> tail_call: sound
	.globl tail_call
tail_call:
	movl $1, (%rdi)
	jmp notify@PLT

#> through_the_table: sound
	.globl through_the_table
through_the_table:
	pushq %rax
	movl $1, (%rdi)
	callq *notify@GOTPCREL(%rip)
	popq %rax
	retq

#> store_sunk: unsound (order)
#>   cause is a store does not stay on its side of a call
	.globl store_sunk
store_sunk:
	pushq %rbx
	movq %rdi, %rbx
	callq notify
	movl $1, (%rbx)
	popq %rbx
	retq

#> call_left_out: unsound (value)
#>   cause has a call is left out
	.globl call_left_out
call_left_out:
	movl $1, (%rdi)
	retq

#> called_twice: unsound (value)
	.globl called_twice
called_twice:
	pushq %rdi
	movl $1, (%rdi)
	callq notify
	popq %rdi
	jmp notify

#> wrong_argument: unsound (value)
#>   cause is a call gets a wrong argument
	.globl wrong_argument
wrong_argument:
	movl $1, (%rdi)
	addq $4, %rdi
	jmp notify

#> wrong_callee: unsound (value)
#>   cause is the source makes no call of 'forget'
	.globl wrong_callee
wrong_callee:
	movl $1, (%rdi)
	jmp forget

#> stack_misaligned: unsound (value)
#>   cause has misaligned at this call
	.globl stack_misaligned
stack_misaligned:
	movl $1, (%rdi)
	callq notify
	retq

#> load_after_call: sound
	.globl load_after_call
load_after_call:
	pushq %rbx
	movq %rdi, %rbx
	callq notify
	movl (%rbx), %eax
	popq %rbx
	retq

#> load_hoisted: unsound (order)
#>   cause is a load does not stay on its side of a call
	.globl load_hoisted
load_hoisted:
	pushq %rbx
	movl (%rdi), %ebx
	callq notify
	movl %ebx, %eax
	popq %rbx
	retq

#> trusts_scratch_register: unsound (value)
	.globl trusts_scratch_register
trusts_scratch_register:
	pushq %rax
	callq notify
	movl (%rdi), %eax
	popq %rcx
	retq

#> result_stored: sound
	.globl result_stored
result_stored:
	pushq %rbx
	movq %rdi, %rbx
	movl $7, %edi
	callq ask
	movl %eax, (%rbx)
	popq %rbx
	retq

#> result_ignored: unsound (value)
	.globl result_ignored
result_ignored:
	pushq %rbx
	movq %rdi, %rbx
	movl $7, %edi
	callq ask
	movl $0, (%rbx)
	popq %rbx
	retq

#> argument_extended: sound
	.globl argument_extended
argument_extended:
	movl $1, (%rdi)
	movzbl %sil, %edi
	jmp ask

#> argument_not_extended: unsound (value)
	.globl argument_not_extended
argument_not_extended:
	movl $1, (%rdi)
	movl %esi, %edi
	jmp ask

#> indirect: sound
	.globl indirect
indirect:
	movl $1, (%rdi)
	jmpq *%rsi

#> wrong_pointer: unsound (value)
#>   cause is a call goes to a wrong address
	.globl wrong_pointer
wrong_pointer:
	movl $1, (%rdi)
	jmpq *%rdx

#> pointers_of_two_types: sound
	.globl pointers_of_two_types
pointers_of_two_types:
	pushq %rdx
	movl $1, (%rdi)
	movq %rdx, %rdi
	callq *%rsi
	popq %rax
	movl $1, %edi
	movl $2, %esi
	jmpq *%rax

#> second_type_wrong: unsound (value)
	.globl second_type_wrong
second_type_wrong:
	pushq %rdx
	movl $1, (%rdi)
	movq %rdx, %rdi
	callq *%rsi
	popq %rax
	movl $1, %edi
	movl $3, %esi
	jmpq *%rax

#> does_not_return: sound
	.globl does_not_return
does_not_return:
	pushq %rax
	movl (%rdi), %eax
	testl %eax, %eax
	je 1f
	popq %rcx
	retq
1:
	movl $3, %edi
	callq fail

#> fails_with_wrong_code: unsound (value)
	.globl fails_with_wrong_code
fails_with_wrong_code:
	pushq %rax
	movl (%rdi), %eax
	testl %eax, %eax
	je 1f
	popq %rcx
	retq
1:
	movl $4, %edi
	callq fail

#> never_fails: unsound (value)
	.globl never_fails
never_fails:
	movl (%rdi), %eax
	retq

#> local_escapes: sound
	.globl local_escapes
local_escapes:
	subq $8, %rsp
	movl (%rdi), %eax
	movl %eax, 4(%rsp)
	leaq 4(%rsp), %rdi
	callq notify
	movl 4(%rsp), %eax
	popq %rcx
	retq

#> room_made_by_push: sound
	.globl room_made_by_push
room_made_by_push:
	pushq %rax
	movl (%rdi), %eax
	movl %eax, 4(%rsp)
	leaq 4(%rsp), %rdi
	callq notify
	movl 4(%rsp), %eax
	popq %rcx
	retq

#> stack_used_before: sound
	.globl stack_used_before
stack_used_before:
	callq get
	subq $8, %rsp
	movl %eax, 4(%rsp)
	leaq 4(%rsp), %rdi
	callq notify
	movl 4(%rsp), %eax
	addq $8, %rsp
	retq

#> local_not_read_again: unsound (order)
	.globl local_not_read_again
local_not_read_again:
	pushq %rbx
	subq $16, %rsp
	movl (%rdi), %ebx
	movl %ebx, 4(%rsp)
	leaq 4(%rsp), %rdi
	callq notify
	movl %ebx, %eax
	addq $16, %rsp
	popq %rbx
	retq

#> local_left_behind: unsound (value)
#>   cause has given up while a callee can reach it
	.globl local_left_behind
local_left_behind:
	movl $1, (%rdi)
	leaq -20(%rsp), %rdi
	jmp notify

#> larger_local: sound
	.globl larger_local
larger_local:
	movl (%rdi), %eax
	movl %eax, -4(%rsp)
	movl %esi, -8(%rsp)
	leaq -4(%rsp), %rcx
	leaq -8(%rsp), %rdx
	cmpl %esi, %eax
	cmovlq %rdx, %rcx
	movl (%rcx), %eax
	retq

#> smaller_local: unsound (value)
	.globl smaller_local
smaller_local:
	movl (%rdi), %eax
	cmpl %esi, %eax
	cmovgl %esi, %eax
	retq

#> long_copy: sound
	.globl long_copy
long_copy:
	pushq %rax
	callq memcpy@PLT
	mfence
	popq %rax
	retq

#> fence_before_copy: unsound (order)
#>   replays
	.globl fence_before_copy
fence_before_copy:
	mfence
	jmp memcpy@PLT

#> store_before_free: unknown
#>   reason has -fno-builtin
	.globl store_before_free
store_before_free:
	jmp free

#> followed: sound
	.globl followed
followed:
	callq bump
	jmp bump

#> followed_without_lock: unsound (atomicity)
	.globl followed_without_lock
followed_without_lock:
	callq bump
	jmp unlocked

#> return_address_lost: unsound (value)
#>   cause is this does not return to its caller
	.globl return_address_lost
return_address_lost:
	callq careless
	jmp bump

#> bump: sound
	.globl bump
bump:
	movl $1, %eax
	lock xaddl %eax, (%rdi)
	retq

	.globl get
get:
	movl (%rdi), %eax
	retq

#> short_copy: sound
	.globl short_copy
short_copy:
	movl $12, %edx
	jmp memcpy

#> copy_too_short: unsound (value)
	.globl copy_too_short
copy_too_short:
	movl $11, %edx
	jmp memcpy

	.globl unlocked
unlocked:
	movl $1, %eax
	xaddl %eax, (%rdi)
	retq

	.globl careless
careless:
	movq $0, (%rsp)
	jmp bump
