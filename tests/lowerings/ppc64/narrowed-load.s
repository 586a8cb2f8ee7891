#> gate --target ppc64 --max-threads 2 narrowed-load.ll

	.text

#> right_byte: sound
	.globl right_byte
	.type right_byte,@function
right_byte:
	lwz 5, 0(4)
	lwsync
	lbz 3, 2(3)
	blr
	.size right_byte, .-right_byte

#> little_endian_byte: unsound (value)
	.globl little_endian_byte
	.type little_endian_byte,@function
little_endian_byte:
	lwz 5, 0(4)
	lwsync
	lbz 3, 1(3)
	blr
	.size little_endian_byte, .-little_endian_byte

#> before_the_acquire: unsound (order)
	.globl before_the_acquire
	.type before_the_acquire,@function
before_the_acquire:
	lbz 3, 2(3)
	lwz 5, 0(4)
	lwsync
	blr
	.size before_the_acquire, .-before_the_acquire

#> too_narrow: unsound (value)
	.globl too_narrow
	.type too_narrow,@function
too_narrow:
	lwz 5, 0(4)
	lwsync
	lbz 3, 2(3)
	blr
	.size too_narrow, .-too_narrow

#> atomic_in_part: unknown
#>   reason has contexts do not mix sizes
	.globl atomic_in_part
	.type atomic_in_part,@function
atomic_in_part:
	lwz 5, 0(4)
	lwsync
	lbz 3, 2(3)
	blr
	.size atomic_in_part, .-atomic_in_part

#> volatile_in_part: unsound (value)
	.globl volatile_in_part
	.type volatile_in_part,@function
volatile_in_part:
	lwz 5, 0(4)
	lwsync
	lbz 3, 2(3)
	blr
	.size volatile_in_part, .-volatile_in_part
