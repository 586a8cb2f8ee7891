//> gate --target aarch64 --max-threads 2 undefined-hang.ll

//> hangs_where_undefined: sound
	.globl hangs_where_undefined
hangs_where_undefined:
1:
	ldxr w8, [x0]
	cmp w8, #7
2:
	b.eq 2b
	add w9, w8, #1
	stxr w10, w9, [x0]
	cbnz w10, 1b
	mov w0, w8
	ret

//> also_hangs_after_failure: unsound (atomicity)
	.globl also_hangs_after_failure
also_hangs_after_failure:
1:
	ldxr w8, [x0]
	cmp w8, #7
2:
	b.eq 2b
	add w9, w8, #1
	stxr w10, w9, [x0]
	cbz w10, 4f
3:
	ldxr w8, [x0]
	stxr w10, w8, [x0]
	b 3b
4:
	mov w0, w8
	ret
