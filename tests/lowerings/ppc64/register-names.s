#> gate --target ppc64le --max-threads 2 register-names.ll

# As llc prints them under -ppc-asm-full-reg-names. A function may have such a name too.

#> f1: sound
	.globl f1
f1:
	li r4, 0
	lwzx r4, r3, r4
	lwz r3, 0(r3)
	blr
