#> gate --target x86_64 --max-threads 2 aliases.ll

#> strong: sound
	.globl strong
strong:
	movl $1, (%rdi)
	mfence
	ret

#> weak: sound
	.globl weak
weak:
	movl $1, (%rdi)
	ret
	.size weak, .-weak

#> same: sound
	.globl same
same = strong

#> misled: unsound (order)
#>   replays
	.globl misled
misled = weak
