#> gate --target x86_64 --max-threads 2 merged-statics.c

#> first: unknown
#>   reason has one address
	.globl first
	.type first,@function
first:
	movl $1, %eax
	lock xaddl %eax, count.0(%rip)
	ret

#> second: unknown
#>   reason has one address
	.globl second
	.type second,@function
second:
	movl $1, %eax
	lock xaddl %eax, count.0(%rip)
	ret

#> third: sound
	.globl third
	.type third,@function
third:
	movl $1, %eax
	lock xaddl %eax, count.2(%rip)
	ret
	.size third, .-third

	.local count.0
	.comm count.0,4,4
	.local count.1
	.comm count.1,4,4
	.local count.2
	.comm count.2,4,4
