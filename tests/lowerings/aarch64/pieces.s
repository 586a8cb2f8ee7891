//> gate --max-threads 2 pieces.ll

// Plain accesses that the lowering splits, merges, narrows or overlaps.

	.text

//> store_in_halves: sound
store_in_halves:
	lsr x8, x1, #32
	str w8, [x0, #4]
	str w1, [x0]
	mov w9, #1
	stlr w9, [x2]
	ret

//> half_after_the_release: unsound (order)
half_after_the_release:
	lsr x8, x1, #32
	str w1, [x0]
	mov w9, #1
	stlr w9, [x2]
	str w8, [x0, #4]
	ret

//> halves_exchanged: unsound (value)
halves_exchanged:
	lsr x8, x1, #32
	str w8, [x0]
	str w1, [x0, #4]
	mov w9, #1
	stlr w9, [x2]
	ret

//> half_left_out: unsound (value)
half_left_out:
	str w1, [x0]
	mov w9, #1
	stlr w9, [x2]
	ret

//> load_in_halves: sound
load_in_halves:
	ldar w9, [x1]
	cbz w9, 1f
	ldr w8, [x0, #4]
	ldr w0, [x0]
	orr x0, x0, x8, lsl #32
	ret
1:
	mov x0, #0
	ret

//> half_before_the_acquire: not sound
half_before_the_acquire:
	ldr w8, [x0, #4]
	ldar w9, [x1]
	cbz w9, 1f
	ldr w0, [x0]
	orr x0, x0, x8, lsl #32
	ret
1:
	mov x0, #0
	ret

//> only_the_changed_byte: sound
only_the_changed_byte:
	ldrb w8, [x0, #1]
	orr w8, w8, #1
	strb w8, [x0, #1]
	mov w9, #1
	stlr w9, [x1]
	ret

//> only_another_byte: unsound (value)
only_another_byte:
	ldrb w8, [x0, #2]
	orr w8, w8, #1
	strb w8, [x0, #2]
	mov w9, #1
	stlr w9, [x1]
	ret

//> overlapping_words: sound
overlapping_words:
	ldr w8, [x1]
	ldur w10, [x1, #3]
	str w8, [x0]
	stur w10, [x0, #3]
	mov w9, #1
	stlr w9, [x2]
	ret

//> one_byte_too_many: not sound
one_byte_too_many:
	ldr w8, [x1]
	ldr w10, [x1, #4]
	str w8, [x0]
	str w10, [x0, #4]
	mov w9, #1
	stlr w9, [x2]
	ret

//> overlap_after_the_release: unsound (order)
overlap_after_the_release:
	ldr w8, [x1]
	ldur w10, [x1, #3]
	str w8, [x0]
	mov w9, #1
	stlr w9, [x2]
	stur w10, [x0, #3]
	ret

//> fill_and_field_merged: sound
fill_and_field_merged:
	mov x8, #0x70000
	str x8, [x0]
	mov w9, #1
	stlr w9, [x1]
	ret

//> field_misplaced: unsound (value)
field_misplaced:
	mov x8, #7
	str x8, [x0]
	mov w9, #1
	stlr w9, [x1]
	ret

//> volatile_wider_than_a_register: sound
volatile_wider_than_a_register:
	str xzr, [x0, #8]
	str xzr, [x0]
	ret

//> volatile_word_in_halves: unsound (atomicity)
volatile_word_in_halves:
	str wzr, [x0]
	str wzr, [x0, #4]
	ret

//> store_back_dropped_after_a_hand_over: not sound
store_back_dropped_after_a_hand_over:
	mov w9, #1
	swpal w9, w9, [x1]
	ret
