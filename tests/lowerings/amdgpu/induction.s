;> gate --target gfx900 --max-threads 2 induction.ll
	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.text

;> carries_last_read: sound
;>   bounds has values for any number of retries
	.globl carries_last_read
	.type carries_last_read,@function
carries_last_read:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	global_load_dword v3, v[0:1], off
	s_mov_b64 s[4:5], 0
	v_mov_b32_e32 v5, 0
.Lcarries_last_read:
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v4, v3
	v_add_u32_e32 v3, v4, v2
	v_add_u32_e32 v5, 1, v5
	global_atomic_cmpswap v3, v[0:1], v[3:4], off glc
	s_waitcnt vmcnt(0)
	v_cmp_eq_u32_e32 vcc, v3, v4
	s_or_b64 s[4:5], vcc, s[4:5]
	s_andn2_b64 exec, exec, s[4:5]
	s_cbranch_execnz .Lcarries_last_read
	s_or_b64 exec, exec, s[4:5]
	v_mov_b32_e32 v0, v3
	s_setpc_b64 s[30:31]

;> counts: unknown
;>   reason has this loop of the lowering carries state
	.globl counts
	.type counts,@function
counts:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	global_load_dword v3, v[0:1], off
	s_mov_b64 s[4:5], 0
	v_mov_b32_e32 v5, 0
.Lcounts:
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v4, v3
	v_add_u32_e32 v3, v4, v2
	v_lshrrev_b32_e32 v6, 20, v5
	v_add_u32_e32 v3, v3, v6
	v_add_u32_e32 v5, 1, v5
	global_atomic_cmpswap v3, v[0:1], v[3:4], off glc
	s_waitcnt vmcnt(0)
	v_cmp_eq_u32_e32 vcc, v3, v4
	s_or_b64 s[4:5], vcc, s[4:5]
	s_andn2_b64 exec, exec, s[4:5]
	s_cbranch_execnz .Lcounts
	s_or_b64 exec, exec, s[4:5]
	v_mov_b32_e32 v0, v3
	s_setpc_b64 s[30:31]
