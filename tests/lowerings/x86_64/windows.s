#> gate --target x86_64 --max-threads 2 windows.ll

# Unedited llc-22 output for Windows, whose first argument is in rcx (Microsoft x64 calling
# convention).

#> f: sound

	.def	@feat.00;
	.scl	3;
	.type	0;
	.endef
	.globl	@feat.00
@feat.00 = 0
	.file	"<stdin>"
	.def	f;
	.scl	2;
	.type	32;
	.endef
	.text
	.globl	f                               # -- Begin function f
	.p2align	4
f:                                      # @f
# %bb.0:
	movl	(%rcx), %eax
	retq
                                        # -- End function
