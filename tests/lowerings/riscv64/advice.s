#> gate --target riscv64 advice.ll

	.text

# Where the gate cannot follow the output, it names the flag that helps.

#> merged_globals: unknown
#>   reason has -enable-global-merge=false
	.globl merged_globals
merged_globals:
	lui a0, %hi(.L_MergedGlobals)
	ret

#> library_call: unknown
#>   reason has -mcpu
	.globl library_call
library_call:
	call __muldi3
	ret
