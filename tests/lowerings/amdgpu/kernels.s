;> gate --target gfx1200 --max-threads 2 kernels.ll

;> exchanges: sound
exchanges:
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_lshlrev_b32_e32 v1, 2, v0
	global_store_b32 v1, v0, s[0:1]
	s_wait_storecnt 0x0
	s_barrier_signal -1
	s_barrier_wait -1
	global_inv scope:SCOPE_SE
	global_load_b32 v2, v1, s[0:1] offset:4096
	s_wait_loadcnt 0x0
	global_store_b32 v1, v2, s[0:1] offset:8192
	s_endpgm
	.size exchanges, .-exchanges
	.amdhsa_kernel exchanges
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.end_amdhsa_kernel

;> split_barrier: sound
split_barrier:
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_lshlrev_b32_e32 v1, 2, v0
	global_store_b32 v1, v0, s[0:1]
	s_wait_storecnt 0x0
	s_barrier_signal -1
	s_barrier_wait -1
	global_inv scope:SCOPE_SE
	global_load_b32 v2, v1, s[0:1] offset:4096
	s_wait_loadcnt 0x0
	global_store_b32 v1, v2, s[0:1] offset:8192
	s_endpgm
	.size split_barrier, .-split_barrier
	.amdhsa_kernel split_barrier
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.end_amdhsa_kernel

;> store_not_awaited: unsound (order)
;>   counterexample/context is barrier+R
;>   cause has threads that meet
store_not_awaited:
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_lshlrev_b32_e32 v1, 2, v0
	global_store_b32 v1, v0, s[0:1]
	s_barrier_signal -1
	s_barrier_wait -1
	global_inv scope:SCOPE_SE
	global_load_b32 v2, v1, s[0:1] offset:4096
	s_wait_loadcnt 0x0
	global_store_b32 v1, v2, s[0:1] offset:8192
	s_endpgm
	.size store_not_awaited, .-store_not_awaited
	.amdhsa_kernel store_not_awaited
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.end_amdhsa_kernel

;> invalidates_before_wait: unsound (order)
;>   counterexample/context is barrier+W
invalidates_before_wait:
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_lshlrev_b32_e32 v1, 2, v0
	global_store_b32 v1, v0, s[0:1]
	s_wait_storecnt 0x0
	s_barrier_signal -1
	global_inv scope:SCOPE_SE
	s_barrier_wait -1
	global_load_b32 v2, v1, s[0:1] offset:4096
	s_wait_loadcnt 0x0
	global_store_b32 v1, v2, s[0:1] offset:8192
	s_endpgm
	.size invalidates_before_wait, .-invalidates_before_wait
	.amdhsa_kernel invalidates_before_wait
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.end_amdhsa_kernel

;> load_hoisted: unsound (order)
load_hoisted:
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_lshlrev_b32_e32 v1, 2, v0
	global_store_b32 v1, v0, s[0:1]
	global_load_b32 v2, v1, s[0:1] offset:4096
	s_wait_storecnt 0x0
	s_barrier_signal -1
	s_barrier_wait -1
	global_inv scope:SCOPE_SE
	s_wait_loadcnt 0x0
	global_store_b32 v1, v2, s[0:1] offset:8192
	s_endpgm
	.size load_hoisted, .-load_hoisted
	.amdhsa_kernel load_hoisted
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.end_amdhsa_kernel

;> never_waits: unsound (order)
;>   cause has barrier is left out
never_waits:
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_lshlrev_b32_e32 v1, 2, v0
	global_store_b32 v1, v0, s[0:1]
	s_wait_storecnt 0x0
	s_barrier_signal -1
	global_inv scope:SCOPE_SE
	global_load_b32 v2, v1, s[0:1] offset:4096
	s_wait_loadcnt 0x0
	global_store_b32 v1, v2, s[0:1] offset:8192
	s_endpgm
	.size never_waits, .-never_waits
	.amdhsa_kernel never_waits
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.end_amdhsa_kernel

;> one_wavefront: unknown
;>   reason has one wavefront
one_wavefront:
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_lshlrev_b32_e32 v1, 2, v0
	global_store_b32 v1, v0, s[0:1]
	s_wait_storecnt 0x0
	global_inv scope:SCOPE_SE
	global_load_b32 v2, v1, s[0:1] offset:4096
	s_wait_loadcnt 0x0
	global_store_b32 v1, v2, s[0:1] offset:8192
	s_endpgm
	.size one_wavefront, .-one_wavefront
	.amdhsa_kernel one_wavefront
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.end_amdhsa_kernel

;> workgroup_index: sound
workgroup_index:
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_mov_b32_e32 v1, 0
	v_mov_b32_e32 v2, ttmp9
	global_store_b32 v1, v2, s[0:1]
	s_endpgm
	.size workgroup_index, .-workgroup_index
	.amdhsa_kernel workgroup_index
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.end_amdhsa_kernel

;> wrong_dimension: unsound (value)
wrong_dimension:
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_mov_b32_e32 v1, 0
	v_mov_b32_e32 v2, ttmp7
	global_store_b32 v1, v2, s[0:1]
	s_endpgm
	.size wrong_dimension, .-wrong_dimension
	.amdhsa_kernel wrong_dimension
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.end_amdhsa_kernel

;> implicit_argument: sound
implicit_argument:
	s_load_b32 s2, s[0:1], 0x8
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_mov_b32_e32 v1, 0
	v_mov_b32_e32 v2, s2
	global_store_b32 v1, v2, s[0:1]
	s_endpgm
	.size implicit_argument, .-implicit_argument
	.amdhsa_kernel implicit_argument
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.end_amdhsa_kernel

;> wrong_implicit_argument: unsound (value)
wrong_implicit_argument:
	s_load_b32 s2, s[0:1], 0xc
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_mov_b32_e32 v1, 0
	v_mov_b32_e32 v2, s2
	global_store_b32 v1, v2, s[0:1]
	s_endpgm
	.size wrong_implicit_argument, .-wrong_implicit_argument
	.amdhsa_kernel wrong_implicit_argument
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.end_amdhsa_kernel

;> scalar_load: sound
scalar_load:
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	s_load_b32 s2, s[0:1], 0x4
	s_wait_kmcnt 0x0
	v_mov_b32_e32 v1, 0
	v_mov_b32_e32 v2, s2
	global_store_b32 v1, v2, s[0:1]
	s_endpgm
	.size scalar_load, .-scalar_load
	.amdhsa_kernel scalar_load
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.end_amdhsa_kernel

;> scalar_load_after_barrier: unknown
;>   reason has scalar accesses
scalar_load_after_barrier:
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	s_barrier_signal -1
	s_barrier_wait -1
	s_load_b32 s2, s[0:1], 0x4
	s_wait_kmcnt 0x0
	v_mov_b32_e32 v1, 0
	v_mov_b32_e32 v2, s2
	global_store_b32 v1, v2, s[0:1]
	s_endpgm
	.size scalar_load_after_barrier, .-scalar_load_after_barrier
	.amdhsa_kernel scalar_load_after_barrier
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.end_amdhsa_kernel

;> two_addresses: sound
two_addresses:
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_mov_b32_e32 v0, 0
	v_mov_b32_e32 v1, 1
	ds_store_2addr_b32 v0, v0, v1 offset1:2
	s_endpgm
	.size two_addresses, .-two_addresses
	.amdhsa_kernel two_addresses
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_group_segment_fixed_size 16
	.end_amdhsa_kernel

;> wrong_second_address: unsound (value)
wrong_second_address:
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_mov_b32_e32 v0, 0
	v_mov_b32_e32 v1, 1
	ds_store_2addr_b32 v0, v0, v1 offset1:1
	s_endpgm
	.size wrong_second_address, .-wrong_second_address
	.amdhsa_kernel wrong_second_address
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_group_segment_fixed_size 16
	.end_amdhsa_kernel

;> private_variables_in_lds: unknown
;>   reason has more LDS
private_variables_in_lds:
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_mov_b32_e32 v0, 0
	v_mov_b32_e32 v1, 1
	ds_store_2addr_b32 v0, v0, v1 offset1:2
	s_endpgm
	.size private_variables_in_lds, .-private_variables_in_lds
	.amdhsa_kernel private_variables_in_lds
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_group_segment_fixed_size 4112
	.end_amdhsa_kernel
