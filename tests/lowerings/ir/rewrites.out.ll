;> gate --max-threads 2 rewrites.ll

; A pass may strengthen an operation but not weaken it.

;> release_by_a_fence_before: sound
define i8 @release_by_a_fence_before(ptr addrspace(1) %p, i8 %v) {
  fence release
  %r = atomicrmw add ptr addrspace(1) %p, i8 %v monotonic
  ret i8 %r
}

;> release_by_a_fence_after: unsound (order)
define i8 @release_by_a_fence_after(ptr addrspace(1) %p, i8 %v) {
  %r = atomicrmw add ptr addrspace(1) %p, i8 %v monotonic
  fence release
  ret i8 %r
}

;> scope_narrowed: unsound (scope)
define i8 @scope_narrowed(ptr addrspace(1) %p, i8 %v) {
  %r = atomicrmw add ptr addrspace(1) %p, i8 %v syncscope("agent") release
  ret i8 %r
}

;> operand_replaced: unsound (value)
define i8 @operand_replaced(ptr addrspace(1) %p, i8 %v) {
  %r = atomicrmw add ptr addrspace(1) %p, i8 1 release
  ret i8 %r
}

;> library_call: sound
define i8 @library_call(ptr addrspace(1) %p, i8 %v) {
  %r = call i8 @__atomic_fetch_add_1(ptr addrspace(1) %p, i8 %v, i32 2)
  ret i8 %r
}

;> idempotent_add_as_a_load: unsound (order)
define i8 @idempotent_add_as_a_load(ptr addrspace(1) %p, i8 %v) {
  %r = load atomic i8, ptr addrspace(1) %p acquire, align 1
  ret i8 %r
}

;> private_add_folded: sound
define i8 @private_add_folded(ptr addrspace(1) %p, i8 %v) {
  %r = add i8 %v, 0
  ret i8 %r
}

;> private_address_escapes: unsound (value)
define i8 @private_address_escapes(ptr addrspace(1) %p, i8 %v) {
  %s = alloca i8
  store ptr %s, ptr addrspace(1) %p
  %r = atomicrmw add ptr addrspace(1) %p, i8 %v release
  ret i8 %r
}

declare i8 @__atomic_fetch_add_1(ptr addrspace(1), i8, i32)
