//> gate --max-threads 2 short-copy.ll

// The two ranges of a memcpy are the same or apart, however short they are.

	.text
//> stores_before_it_has_loaded_all: sound
stores_before_it_has_loaded_all:
	ldrh w8, [x1]
	strh w8, [x0]
	ldrb w8, [x1, #2]
	strb w8, [x0, #2]
	mov w9, #1
	stlr w9, [x2]
	ret
