#> gate --target riscv32 --abi ilp32d --max-threads 2 atomic-double.c

#> store: sound
	.globl store
	.type store,@function
store:
	addi sp,sp,-16
	fsd fa0,8(sp)
	lw a1,8(sp)
	lw a2,12(sp)
	li a3,5
	addi sp,sp,16
	tail __atomic_store_8@plt
