#> gate --target x86_64 --prove 1 two-calls.ll

# With one step beside the call, only a second call can be the other half of store buffering.
#> unfenced: unsound (order)
#>   counterexample/context is SB
#>   replays
unfenced:
	movl $1, (%rdi)
	movl (%rsi), %eax
	ret

#> fenced: sound
#>   proved is 1
fenced:
	movl $1, (%rdi)
	mfence
	movl (%rsi), %eax
	ret
