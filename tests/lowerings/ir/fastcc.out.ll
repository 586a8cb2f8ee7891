;> gate --target ir --max-threads 2 fastcc.ll

; Callers would use the other convention.

;> f: unknown
;>   reason has @f differs from the source's in signext, zeroext, inreg, sret, byval or

target triple = "x86_64-unknown-linux-gnu"
define fastcc void @f(ptr %p, ptr %q, i32 %v)  {
store atomic  i32 %v, ptr %p monotonic, align 4
ret void
}
