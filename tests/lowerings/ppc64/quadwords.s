#> gate --target ppc64le --max-threads 2 quadwords.ll

	.text

#> load: sound
	.globl load
load:
	lq 4, 0(3)
	mr 3, 5
	blr

#> load_as_big_endian: unsound (value)
	.globl load_as_big_endian
load_as_big_endian:
	lq 6, 0(3)
	mr 3, 6
	mr 4, 7
	blr

#> load_over_its_address: unsound (value)
#>   reason has illegal instruction
	.globl load_over_its_address
load_over_its_address:
	mr 4, 3
	lq 4, 0(4)
	mr 3, 5
	blr

#> load_in_halves: unsound (atomicity)
	.globl load_in_halves
load_in_halves:
	ld 4, 8(3)
	ld 3, 0(3)
	blr

#> store: sound
	.globl store
store:
	mr 6, 5
	mr 7, 4
	lwsync
	stq 6, 0(3)
	blr

#> store_without_release: unsound (order)
#>   replays
	.globl store_without_release
store_without_release:
	mr 6, 5
	mr 7, 4
	stq 6, 0(3)
	blr

#> add: sound
	.globl add
add:
1:
	lqarx 6, 0, 3
	addc 9, 4, 7
	adde 8, 5, 6
	stqcx. 8, 0, 3
	bne 0, 1b
	mr 3, 7
	mr 4, 6
	blr

#> exchange_without_retry: unsound (atomicity)
	.globl exchange_without_retry
exchange_without_retry:
	mr 8, 5
	mr 9, 4
	lqarx 6, 0, 3
	stqcx. 8, 0, 3
	mr 3, 7
	mr 4, 6
	blr

#> doubleword_from_a_vector: unsound (atomicity)
#>   reason has does not make this instruction's access atomic
	.globl doubleword_from_a_vector
doubleword_from_a_vector:
	lxvd2x 0, 0, 3
	mffprd 3, 0
	blr

#> prefixed_load: sound
	.globl prefixed_load
prefixed_load:
	plq 6, 0(3)
	mr 3, 6
	mr 4, 7
	blr
