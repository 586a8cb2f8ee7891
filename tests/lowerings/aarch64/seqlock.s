//> gate --target aarch64 seqlock.ll

//> reader: sound
reader:
.Lreader:
	ldar w9, [x0]
	ldr w8, [x1]
	dmb ishld
	tbnz w9, #0, .Lreader
	ldr w10, [x0]
	cmp w9, w10
	b.ne .Lreader
	mov w0, w8
	ret

//> reader_without_barrier: unsound (order)
//>   cause has not ordered before what follows
reader_without_barrier:
.Lreader_without_barrier:
	ldar w9, [x0]
	ldr w8, [x1]
	tbnz w9, #0, .Lreader_without_barrier
	ldr w10, [x0]
	cmp w9, w10
	b.ne .Lreader_without_barrier
	mov w0, w8
	ret

//> reader_that_takes_data_first: unsound (order)
reader_that_takes_data_first:
.Lreader_that_takes_data_first:
	ldr w8, [x1]
	ldar w9, [x0]
	dmb ishld
	tbnz w9, #0, .Lreader_that_takes_data_first
	ldr w10, [x0]
	cmp w9, w10
	b.ne .Lreader_that_takes_data_first
	mov w0, w8
	ret

// This is correct, and must not be convicted because no pairing without an idle round is found.
//> follows_pointer: unknown
follows_pointer:
.Lfollows_pointer:
	ldr x1, [x0]
	ldr w2, [x1]
	cbnz w2, .Lfollows_pointer
	dmb ishld
	ret
