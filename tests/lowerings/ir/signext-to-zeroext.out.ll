;> gate --target ir --max-threads 2 signext-to-zeroext.ll

; The result changes from signext to zeroext, so callers see other bits (LangRef parameter
; attributes).

;> f: unknown
;>   reason has @f differs from the source's in signext, zeroext, inreg, sret, byval or

define zeroext i8 @f(ptr %p) {
  %a = load atomic i8, ptr %p acquire, align 1
  ret i8 %a
}
