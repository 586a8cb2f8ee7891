//> gate --max-threads 2 load-back.ll

// GCC does this at -O0. Only a race could tell, so it is no fault.

	.text
//> returns_what_it_loads_back: unknown
returns_what_it_loads_back:
	str w1, [x0]
	ldr w0, [x0]
	mov w9, #1
	stlr w9, [x2]
	ret
