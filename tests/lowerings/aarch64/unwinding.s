//> gate --target aarch64 --max-threads 2 unwinding.ll

//> unlocks: sound
	.globl unlocks
unlocks:
	.cfi_startproc
	.cfi_lsda 28, .Lunlocks_table
.Lunlocks_begin:
	stp x19, x30, [sp, #-16]!
	mov x19, x0
.Lunlocks_call:
	bl work
.Lunlocks_after:
	stlr wzr, [x19]
	ldp x19, x30, [sp], #16
	ret
.Lunlocks_pad:
	stlr wzr, [x19]
	bl _Unwind_Resume
	.size unlocks, .-unlocks
	.cfi_endproc
	.section .gcc_except_table,"a",@progbits
.Lunlocks_table:
	.uleb128 .Lunlocks_call-.Lunlocks_begin
	.uleb128 .Lunlocks_after-.Lunlocks_call
	.uleb128 .Lunlocks_pad-.Lunlocks_begin
	.byte 0
	.text

//> unlocks_without_release: unsound (order)
	.globl unlocks_without_release
unlocks_without_release:
	.cfi_startproc
	.cfi_lsda 28, .Lunlocks_without_release_table
.Lunlocks_without_release_begin:
	stp x19, x30, [sp, #-16]!
	mov x19, x0
.Lunlocks_without_release_call:
	bl work
.Lunlocks_without_release_after:
	stlr wzr, [x19]
	ldp x19, x30, [sp], #16
	ret
.Lunlocks_without_release_pad:
	str wzr, [x19]
	bl _Unwind_Resume
	.size unlocks_without_release, .-unlocks_without_release
	.cfi_endproc
	.section .gcc_except_table,"a",@progbits
.Lunlocks_without_release_table:
	.uleb128 .Lunlocks_without_release_call-.Lunlocks_without_release_begin
	.uleb128 .Lunlocks_without_release_after-.Lunlocks_without_release_call
	.uleb128 .Lunlocks_without_release_pad-.Lunlocks_without_release_begin
	.byte 0
	.text

//> stays_locked: unsound (value)
//>   counterexample/inputs has throws
	.globl stays_locked
stays_locked:
	.cfi_startproc
	.cfi_lsda 28, .Lstays_locked_table
.Lstays_locked_begin:
	stp x19, x30, [sp, #-16]!
	mov x19, x0
.Lstays_locked_call:
	bl work
.Lstays_locked_after:
	stlr wzr, [x19]
	ldp x19, x30, [sp], #16
	ret
.Lstays_locked_pad:
	nop
	bl _Unwind_Resume
	.size stays_locked, .-stays_locked
	.cfi_endproc
	.section .gcc_except_table,"a",@progbits
.Lstays_locked_table:
	.uleb128 .Lstays_locked_call-.Lstays_locked_begin
	.uleb128 .Lstays_locked_after-.Lstays_locked_call
	.uleb128 .Lstays_locked_pad-.Lstays_locked_begin
	.byte 0
	.text

//> has_no_landing_pad: unsound (value)
	.globl has_no_landing_pad
has_no_landing_pad:
	.cfi_startproc
	.cfi_lsda 28, .Lhas_no_landing_pad_table
.Lhas_no_landing_pad_begin:
	stp x19, x30, [sp, #-16]!
	mov x19, x0
.Lhas_no_landing_pad_call:
	bl work
.Lhas_no_landing_pad_after:
	stlr wzr, [x19]
	ldp x19, x30, [sp], #16
	ret
.Lhas_no_landing_pad_pad:
	stlr wzr, [x19]
	bl _Unwind_Resume
	.size has_no_landing_pad, .-has_no_landing_pad
	.cfi_endproc
	.section .gcc_except_table,"a",@progbits
.Lhas_no_landing_pad_table:
	.uleb128 .Lhas_no_landing_pad_call-.Lhas_no_landing_pad_begin
	.uleb128 .Lhas_no_landing_pad_after-.Lhas_no_landing_pad_call
	.byte 0
	.byte 0
	.text

//> table_not_named: unsound (value)
	.globl table_not_named
table_not_named:
	.cfi_startproc
.Ltable_not_named_begin:
	stp x19, x30, [sp, #-16]!
	mov x19, x0
.Ltable_not_named_call:
	bl work
.Ltable_not_named_after:
	stlr wzr, [x19]
	ldp x19, x30, [sp], #16
	ret
.Ltable_not_named_pad:
	stlr wzr, [x19]
	bl _Unwind_Resume
	.size table_not_named, .-table_not_named
	.cfi_endproc
	.section .gcc_except_table,"a",@progbits
.Ltable_not_named_table:
	.uleb128 .Ltable_not_named_call-.Ltable_not_named_begin
	.uleb128 .Ltable_not_named_after-.Ltable_not_named_call
	.uleb128 .Ltable_not_named_pad-.Ltable_not_named_begin
	.byte 0
	.text

//> catches: sound
//>   notes has what its handlers do is not judged
	.globl catches
catches:
	.cfi_startproc
	.cfi_lsda 28, .Lcatches_table
.Lcatches_begin:
	stp x19, x30, [sp, #-16]!
	mov x19, x0
.Lcatches_call:
	bl work
.Lcatches_after:
	stlr wzr, [x19]
	ldp x19, x30, [sp], #16
	ret
.Lcatches_pad:
	nop
	bl _Unwind_Resume
	.size catches, .-catches
	.cfi_endproc
	.section .gcc_except_table,"a",@progbits
.Lcatches_table:
	.uleb128 .Lcatches_call-.Lcatches_begin
	.uleb128 .Lcatches_after-.Lcatches_call
	.uleb128 .Lcatches_pad-.Lcatches_begin
	.byte 0
	.text

//> unwinds_through_callee: sound
	.globl unwinds_through_callee
unwinds_through_callee:
	.cfi_startproc
	.cfi_lsda 28, .Lunwinds_through_callee_table
.Lunwinds_through_callee_begin:
	stp x19, x30, [sp, #-16]!
	mov x19, x0
.Lunwinds_through_callee_call:
	bl forward
.Lunwinds_through_callee_after:
	stlr wzr, [x19]
	ldp x19, x30, [sp], #16
	ret
.Lunwinds_through_callee_pad:
	stlr wzr, [x19]
	bl _Unwind_Resume
	.size unwinds_through_callee, .-unwinds_through_callee
	.cfi_endproc
	.section .gcc_except_table,"a",@progbits
.Lunwinds_through_callee_table:
	.uleb128 .Lunwinds_through_callee_call-.Lunwinds_through_callee_begin
	.uleb128 .Lunwinds_through_callee_after-.Lunwinds_through_callee_call
	.uleb128 .Lunwinds_through_callee_pad-.Lunwinds_through_callee_begin
	.byte 0
	.text

	.globl forward
forward:
	stp x19, x30, [sp, #-16]!
	mov x19, #0
	bl work
	ldp x19, x30, [sp], #16
	ret
