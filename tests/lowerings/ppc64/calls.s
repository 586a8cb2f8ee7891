#> gate --target ppc64le --max-threads 2 calls.ll

#> indirect: sound
	.globl indirect
indirect:
	.localentry indirect, 1
	li 5, 1
	stw 5, 0(3)
	mr 12, 4
	mtctr 4
	bctr

#> link_in_own_slot: sound
	.globl link_in_own_slot
link_in_own_slot:
	mflr 0
	std 0, 16(1)
	stdu 1, -32(1)
	li 4, 0
	bl __atomic_load_4
	nop
	addi 1, 1, 32
	ld 0, 16(1)
	mtlr 0
	blr

#> link_in_slot_of_callee: unsound (value)
	.globl link_in_slot_of_callee
link_in_slot_of_callee:
	mflr 0
	stdu 1, -32(1)
	std 0, 16(1)
	li 4, 0
	bl __atomic_load_4
	nop
	ld 0, 16(1)
	addi 1, 1, 32
	mtlr 0
	blr

#> entry_not_in_r12: unsound (value)
#>   cause is the callee's address is not in r12
	.globl entry_not_in_r12
entry_not_in_r12:
	.localentry entry_not_in_r12, 1
	li 5, 1
	stw 5, 0(3)
	mtctr 4
	bctr

#> two_fields: unsound (order)
#>   replays
#>   replay/target has stwcx.
#>   replay/target-outcomes has Sometimes
	.globl two_fields
two_fields:
	li 5, 1
	stw 5, 0(3)
	addi 3, 3, 4
1:
	lwarx 4, 0, 3
	stwcx. 5, 0, 3
	bne 1b
	blr
