#> gate --target i686 --max-threads 2 convention.ll

# The System V psABI for the Intel386: results on the x87 stack and in memory, and how
# position-independent code finds a variable.

#> difference: sound
	.globl difference
difference:
	movl 4(%esp), %eax
	movl $1, (%eax)
	flds 8(%esp)
	fsubs 12(%esp)
	retl

#> difference_in_registers: sound
	.globl difference_in_registers
difference_in_registers:
	movl 4(%esp), %eax
	movl $1, (%eax)
	flds 8(%esp)
	flds 12(%esp)
	fsubrp %st, %st(1)
	retl

#> difference_reversed: unsound (value)
	.globl difference_reversed
difference_reversed:
	movl 4(%esp), %eax
	movl $1, (%eax)
	flds 8(%esp)
	flds 12(%esp)
	fsubp %st, %st(1)
	retl

#> difference_of_doubles: sound
#>   notes has rests on the x87 rounding
	.globl difference_of_doubles
difference_of_doubles:
	movl 4(%esp), %eax
	movl $1, (%eax)
	fldl 8(%esp)
	fsubl 16(%esp)
	retl

#> operand_left_on_x87: unsound (value)
#>   reason has the x87 stack holds more
	.globl operand_left_on_x87
operand_left_on_x87:
	movl 4(%esp), %eax
	movl $1, (%eax)
	flds 12(%esp)
	flds 8(%esp)
	fsub %st(1), %st
	retl

# No signalling NaN can be returned, so making it quiet earlier changes nothing.
#> float_returned_twice: sound
	.globl float_returned_twice
float_returned_twice:
	movl 4(%esp), %eax
	flds (%eax)
	fstps 4(%esp)
	flds 4(%esp)
	retl

#> clobbers_esi: unsound (value)
#>   reason has does not restore esi
	.globl clobbers_esi
clobbers_esi:
	movl 4(%esp), %esi
	movl (%esi), %eax
	retl

#> uses_red_zone: unsound (value)
	.globl uses_red_zone
uses_red_zone:
	movl 4(%esp), %eax
	movl (%eax), %eax
	movl %eax, -4(%esp)
	movl -4(%esp), %eax
	retl

#> in_memory: sound
	.globl in_memory
in_memory:
	movl 4(%esp), %eax
	movl 8(%esp), %ecx
	movl (%ecx), %ecx
	movl $0, (%eax)
	movl $0, 4(%eax)
	movl %ecx, 8(%eax)
	movl $0, 12(%eax)
	retl $4

#> pointer_not_popped: unsound (value)
#>   reason has pops the wrong number of bytes
	.globl pointer_not_popped
pointer_not_popped:
	movl 4(%esp), %eax
	movl 8(%esp), %ecx
	movl (%ecx), %ecx
	movl $0, (%eax)
	movl $0, 4(%eax)
	movl %ecx, 8(%eax)
	movl $0, 12(%eax)
	retl

#> pointer_not_returned: unsound (value)
#>   reason has does not return the address of its result
	.globl pointer_not_returned
pointer_not_returned:
	movl 4(%esp), %eax
	movl 8(%esp), %ecx
	movl (%ecx), %ecx
	movl $0, (%eax)
	movl $0, 4(%eax)
	movl %ecx, 8(%eax)
	movl $0, 12(%eax)
	movl %ecx, %eax
	retl $4

#> beyond_the_result: unsound (value)
#>   reason has its caller's frame
	.globl beyond_the_result
beyond_the_result:
	movl 4(%esp), %eax
	movl 8(%esp), %ecx
	movl (%ecx), %ecx
	movl $0, (%eax)
	movl $0, 4(%eax)
	movl %ecx, 8(%eax)
	movl $0, 12(%eax)
	movl $0, 16(%eax)
	retl $4

#> absolute: sound
	.globl absolute
absolute:
	movl g, %eax
	retl

#> by_offset: sound
	.globl by_offset
by_offset:
	calll .Lby_offset$pb
.Lby_offset$pb:
	popl %eax
.Lby_offset_next:
	addl $_GLOBAL_OFFSET_TABLE_+(.Lby_offset_next-.Lby_offset$pb), %eax
	movl g@GOTOFF(%eax), %eax
	retl

#> by_table: sound
	.globl by_table
by_table:
	call __x86.get_pc_thunk.ax
	addl $_GLOBAL_OFFSET_TABLE_, %eax
	movl g@GOT(%eax), %eax
	movl (%eax), %eax
	ret

# The assembler measures the distance to the table from the addition itself.
#> table_from_wrong_place: unsound (value)
	.globl table_from_wrong_place
table_from_wrong_place:
	call __x86.get_pc_thunk.ax
	nop
	addl $_GLOBAL_OFFSET_TABLE_, %eax
	movl g@GOTOFF(%eax), %eax
	ret
