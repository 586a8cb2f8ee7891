#> gate --target riscv64 --max-threads 2 thread-locals.ll

# The models of thread-local storage.

#> local_exec: sound
	.globl local_exec
local_exec:
	lui a0, %tprel_hi(own)
	add a0, a0, tp, %tprel_add(own)
	lw a0, %tprel_lo(own)(a0)
	ret

#> without_thread_pointer: unsound (value)
	.globl without_thread_pointer
without_thread_pointer:
	lui a0, %tprel_hi(own)
	lw a0, %tprel_lo(own)(a0)
	ret

#> initial_exec: sound
	.globl initial_exec
initial_exec:
1:
	auipc a0, %tls_ie_pcrel_hi(own)
	ld a0, %pcrel_lo(1b)(a0)
	add a0, a0, tp
	lw a0, 0(a0)
	ret

#> general_dynamic: sound
	.globl general_dynamic
general_dynamic:
	addi sp, sp, -16
	sd ra, 8(sp)
	la.tls.gd a0, own
	call __tls_get_addr@plt
	lw a0, 0(a0)
	ld ra, 8(sp)
	addi sp, sp, 16
	ret
