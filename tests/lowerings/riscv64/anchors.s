#> gate --target riscv64 --max-threads 2 anchors.ll

# Variables that are reached from one of GCC's section anchors, or from LLVM's merged globals.

#> from_anchor: sound
	.globl from_anchor
from_anchor:
	lla a5, .LANCHOR0
	sw a0, 4(a5)
	fence rw, w
	li a4, 1
	sw a4, 12(a5)
	ret

#> wrong_offset: unsound (value)
	.globl wrong_offset
wrong_offset:
	lla a5, .LANCHOR0
	sw a0, 4(a5)
	fence rw, w
	li a4, 1
	sw a4, 8(a5)
	ret

#> without_fence: unsound (order)
	.globl without_fence
without_fence:
	lla a5, .LANCHOR0
	sw a0, 4(a5)
	li a4, 1
	sw a4, 12(a5)
	ret

#> merged: sound
	.globl merged
merged:
	lla a5, .L_MergedGlobals
	sw a0, 0(a5)
	fence rw, w
	li a4, 1
	sw a4, 4(a5)
	ret

	.bss
	.align 2
	.set .LANCHOR0,. + 0
other:
	.zero 4
	.type data, @object
data:
	.zero 4
	.zero 4
ready:
	.zero 4

	.local .L_MergedGlobals
	.comm .L_MergedGlobals,8,4
	.set first, .L_MergedGlobals
second = .L_MergedGlobals+4
