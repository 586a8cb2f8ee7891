;> gate --target aarch64 --max-threads 2 apple.ll
	.build_version macos, 14, 0
	.section	__TEXT,__text,regular,pure_instructions

;> own_variable: sound
	.globl	_own_variable                   ; ldr w0, [x0] is only a comment
	.p2align	2
_own_variable:
Lloh0:
	adrp	x8, _own@PAGE
Lloh1:
	add	x8, x8, _own@PAGEOFF
LBB0_1:                                 ; a retry
	ldaxr	w9, [x8]
	add	w10, w9, w0
	stlxr	w11, w10, [x8]
	cbnz	w11, LBB0_1
	mov	w0, w9
	ret
	.loh AdrpAdd	Lloh0, Lloh1

;> foreign_variable: sound
	.globl	_foreign_variable
_foreign_variable:
	adrp	x8, _foreign@GOTPAGE
	ldr	x8, [x8, _foreign@GOTPAGEOFF]
	ldar	w0, [x8]
	ret

;> table_not_followed: unsound (value)
	.globl	_table_not_followed
_table_not_followed:
	adrp	x8, _foreign@GOTPAGE
	add	x8, x8, _foreign@GOTPAGEOFF
	ldar	w0, [x8]
	ret

;> private_constant: sound
	.globl	_private_constant
_private_constant:
	adrp	x8, l_table@PAGE
	add	x8, x8, l_table@PAGEOFF
	ldr	w8, [x8, w1, uxtw #2]
	stlr	w8, [x0]
	ret

;> extended_argument: sound
	.globl	_extended_argument
_extended_argument:
	stlr	w1, [x0]
	ret

;> result_not_extended: unsound (value)
	.globl	_result_not_extended
_result_not_extended:
	ldarb	w0, [x0]
	ret

;> red_zone: sound
	.globl	_red_zone
_red_zone:
	stur	x0, [sp, #-128]
	ldur	x8, [sp, #-128]
	ldar	w0, [x8]
	ret

;> below_red_zone: unsound (value)
	.globl	_below_red_zone
_below_red_zone:
	stur	x0, [sp, #-136]
	ldur	x8, [sp, #-136]
	ldar	w0, [x8]
	ret

;> platform_register: unsound (value)
;>   reason has X18
	.globl	_platform_register
_platform_register:
	ldar	w18, [x0]
	mov	w0, w18
	ret

	.globl	_own
.zerofill __DATA,__common,_own,4,2
	.section	__TEXT,__const
	.p2align	2, 0x0
l_table:
	.long	5
	.long	7

.subsections_via_symbols
