#> gate --target ppc64le values.ll

	.text

# One wrong input is enough. Only the prover can find it: no random run has this operand.

#> wrong_for_12345: unsound (value)
#>   counterexample/inputs/argument 2 is 0x3039
	.globl wrong_for_12345
	.type wrong_for_12345,@function
wrong_for_12345:
	cmpwi 4, 12345
	bne 1f
	li 4, 0
1:
	stw 4, 0(3)
	blr
	.size wrong_for_12345, .-wrong_for_12345

# An access in two halves is not atomic.

#> atomic_store_in_halves: unsound (atomicity)
	.globl atomic_store_in_halves
	.type atomic_store_in_halves,@function
atomic_store_in_halves:
	sth 4, 0(3)
	srwi 4, 4, 16
	sth 4, 2(3)
	blr
	.size atomic_store_in_halves, .-atomic_store_in_halves

#> plain_store_in_halves: sound
	.globl plain_store_in_halves
	.type plain_store_in_halves,@function
plain_store_in_halves:
	sth 4, 0(3)
	srwi 4, 4, 16
	sth 4, 2(3)
	blr
	.size plain_store_in_halves, .-plain_store_in_halves
