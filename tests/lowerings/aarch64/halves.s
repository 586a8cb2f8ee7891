//> gate --target aarch64 --max-threads 2 halves.ll

//> half_sum: sound
half_sum:
	fcvt s1, h0
.Lhalf_sum:
	ldxrh w8, [x0]
	fmov s0, w8
	fcvt s2, h0
	fadd s2, s2, s1
	fcvt h2, s2
	fmov w9, s2
	stxrh w10, w9, [x0]
	cbnz w10, .Lhalf_sum
	ret

//> half_difference: unsound (value)
half_difference:
	fcvt s1, h0
.Lhalf_difference:
	ldxrh w8, [x0]
	fmov s0, w8
	fcvt s2, h0
	fsub s2, s2, s1
	fcvt h2, s2
	fmov w9, s2
	stxrh w10, w9, [x0]
	cbnz w10, .Lhalf_difference
	ret

//> bfloat_sum: sound
bfloat_sum:
	fmov w9, s0
	lsl w9, w9, #16
	fmov s1, w9
.Lbfloat_sum:
	ldxrh w8, [x0]
	fmov s0, w8
	lsl w9, w8, #16
	fmov s2, w9
	fadd s2, s2, s1
	bfcvt h2, s2
	fmov w9, s2
	stxrh w10, w9, [x0]
	cbnz w10, .Lbfloat_sum
	ret

//> bfloat_rounded_to_half: unsound (value)
bfloat_rounded_to_half:
	fmov w9, s0
	lsl w9, w9, #16
	fmov s1, w9
.Lbfloat_rounded_to_half:
	ldxrh w8, [x0]
	fmov s0, w8
	lsl w9, w8, #16
	fmov s2, w9
	fadd s2, s2, s1
	fcvt h2, s2
	fmov w9, s2
	stxrh w10, w9, [x0]
	cbnz w10, .Lbfloat_rounded_to_half
	ret
