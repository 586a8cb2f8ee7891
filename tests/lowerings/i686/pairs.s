#> gate --target i686 --max-threads 2 pairs.ll

# The ways in which 32-bit code accesses eight bytes at once.

#> add: sound
	.globl add
add:
	pushl %ebx
	pushl %esi
	movl 12(%esp), %esi
	movl (%esi), %eax
	movl 4(%esi), %edx
1:
	movl %eax, %ebx
	addl 16(%esp), %ebx
	movl %edx, %ecx
	adcl 20(%esp), %ecx
	lock cmpxchg8b (%esi)
	jne 1b
	popl %esi
	popl %ebx
	retl

#> add_without_carry: unsound (value)
	.globl add_without_carry
add_without_carry:
	pushl %ebx
	pushl %esi
	movl 12(%esp), %esi
	movl (%esi), %eax
	movl 4(%esi), %edx
1:
	movl %eax, %ebx
	addl 16(%esp), %ebx
	movl %edx, %ecx
	addl 20(%esp), %ecx
	lock cmpxchg8b (%esi)
	jne 1b
	popl %esi
	popl %ebx
	retl

#> add_unlocked: unsound (atomicity)
	.globl add_unlocked
add_unlocked:
	pushl %ebx
	pushl %esi
	movl 12(%esp), %esi
	movl (%esi), %eax
	movl 4(%esi), %edx
1:
	movl %eax, %ebx
	addl 16(%esp), %ebx
	movl %edx, %ecx
	adcl 20(%esp), %ecx
	cmpxchg8b (%esi)
	jne 1b
	popl %esi
	popl %ebx
	retl

#> flag_in_third_register: sound
	.globl flag_in_third_register
flag_in_third_register:
	pushl %ebx
	pushl %esi
	movl 12(%esp), %esi
	movl 16(%esp), %eax
	movl 20(%esp), %edx
	movl 24(%esp), %ebx
	movl 28(%esp), %ecx
	lock cmpxchg8b (%esi)
	sete %cl
	popl %esi
	popl %ebx
	retl

#> load_by_x87: sound
	.globl load_by_x87
load_by_x87:
	subl $12, %esp
	movl 16(%esp), %eax
	fildll (%eax)
	fistpll (%esp)
	movl (%esp), %eax
	movl 4(%esp), %edx
	addl $12, %esp
	retl

# Unlike an integer, a signalling NaN does not come through the x87 unchanged.
#> load_as_double: unsound (value)
	.globl load_as_double
load_as_double:
	subl $12, %esp
	movl 16(%esp), %eax
	fldl (%eax)
	fstpl (%esp)
	movl (%esp), %eax
	movl 4(%esp), %edx
	addl $12, %esp
	retl

#> load_by_sse: sound
	.globl load_by_sse
load_by_sse:
	movl 4(%esp), %eax
	movq (%eax), %xmm0
	movd %xmm0, %eax
	pshufd $85, %xmm0, %xmm0
	movd %xmm0, %edx
	retl

#> load_of_wrong_lane: unsound (value)
	.globl load_of_wrong_lane
load_of_wrong_lane:
	movl 4(%esp), %eax
	movq (%eax), %xmm0
	movd %xmm0, %eax
	pshufd $170, %xmm0, %xmm0
	movd %xmm0, %edx
	retl

#> load_in_halves: not sound
	.globl load_in_halves
load_in_halves:
	movl 4(%esp), %ecx
	movl (%ecx), %eax
	movl 4(%ecx), %edx
	retl

#> load_in_aligned_frame: sound
	.globl load_in_aligned_frame
load_in_aligned_frame:
	pushl %ebp
	movl %esp, %ebp
	andl $-8, %esp
	subl $8, %esp
	movl 8(%ebp), %eax
	fildq (%eax)
	fistpq (%esp)
	movl (%esp), %eax
	movl 4(%esp), %edx
	leave
	ret

#> store: sound
	.globl store
store:
	movl 4(%esp), %eax
	fildll 8(%esp)
	fistpll (%eax)
	lock orl $0, (%esp)
	retl

#> store_without_fence: unsound (order)
	.globl store_without_fence
store_without_fence:
	movl 4(%esp), %eax
	fildll 8(%esp)
	fistpll (%eax)
	retl

#> word_without_fence: unsound (order)
#>   replays
	.globl word_without_fence
word_without_fence:
	movl 4(%esp), %eax
	movl 8(%esp), %ecx
	movl %ecx, (%eax)
	retl
