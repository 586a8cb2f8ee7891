#> gate --target ppc64le --max-threads 2 setb.ll

	.text

#> sign_of_difference: sound
	.globl sign_of_difference
	.type sign_of_difference,@function
sign_of_difference:
	ld 3, 0(3)
	cmpd 7, 3, 4
	setb 3, 7
	blr
	.size sign_of_difference, .-sign_of_difference

#> opposite_sign: unsound (value)
	.globl opposite_sign
	.type opposite_sign,@function
opposite_sign:
	ld 3, 0(3)
	cmpd 7, 4, 3
	setb 3, 7
	blr
	.size opposite_sign, .-opposite_sign

#> other_field: unsound (value)
	.globl other_field
	.type other_field,@function
other_field:
	ld 3, 0(3)
	cmpd 7, 3, 4
	setb 3, 0
	blr
	.size other_field, .-other_field

#> gnu_spelling_of_mfocrf: sound
	.globl gnu_spelling_of_mfocrf
	.type gnu_spelling_of_mfocrf,@function
gnu_spelling_of_mfocrf:
	ld 3,0(3)
	cmpd 0,3,4
	mfcr 3,128
	rlwinm 3,3,1,1
	blr
