;> gate --target ir --max-threads 2 processors.ll

;> ppc_load: sound
define i32 @ppc_load(ptr %p, i32 %v) {
  call void @llvm.ppc.sync()
  %r = load atomic i32, ptr %p monotonic, align 4
  call void @llvm.ppc.cfence.i32(i32 %r)
  ret i32 %r
}

;> ppc_load_without_sync: unsound (order)
define i32 @ppc_load_without_sync(ptr %p, i32 %v) {
  %r = load atomic i32, ptr %p monotonic, align 4
  call void @llvm.ppc.cfence.i32(i32 %r)
  ret i32 %r
}

;> ppc_load_without_cfence: unsound (order)
define i32 @ppc_load_without_cfence(ptr %p, i32 %v) {
  call void @llvm.ppc.sync()
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

;> ppc_store: sound
define i32 @ppc_store(ptr %p, i32 %v) {
  call void @llvm.ppc.sync()
  store atomic i32 %v, ptr %p monotonic, align 4
  ret i32 0
}

;> ppc_store_with_lwsync: unsound (order)
define i32 @ppc_store_with_lwsync(ptr %p, i32 %v) {
  call void @llvm.ppc.lwsync()
  store atomic i32 %v, ptr %p monotonic, align 4
  ret i32 0
}

;> ppc_exchange: sound
define i32 @ppc_exchange(ptr %p, i32 %v) {
  call void @llvm.ppc.lwsync()
  br label %again
again:
  %r = call i32 @llvm.ppc.lwarx(ptr %p)
  %status = call i32 @llvm.ppc.stwcx(ptr %p, i32 %v)
  %failed = icmp eq i32 %status, 0
  br i1 %failed, label %again, label %done
done:
  call void @llvm.ppc.lwsync()
  ret i32 %r
}

;> ppc_status_misread: unsound (value)
define i32 @ppc_status_misread(ptr %p, i32 %v) {
  call void @llvm.ppc.lwsync()
  br label %again
again:
  %r = call i32 @llvm.ppc.lwarx(ptr %p)
  %status = call i32 @llvm.ppc.stwcx(ptr %p, i32 %v)
  %failed = icmp eq i32 %status, 1
  br i1 %failed, label %again, label %done
done:
  call void @llvm.ppc.lwsync()
  ret i32 %r
}

;> arm_load: sound
define i32 @arm_load(ptr %p, i32 %v) {
  %r = load atomic i32, ptr %p monotonic, align 4
  call void @llvm.arm.dmb(i32 11)
  ret i32 %r
}

;> arm_store_fenced_as_on_powerpc: unsound (order)
define i32 @arm_store_fenced_as_on_powerpc(ptr %p, i32 %v) {
  call void @llvm.arm.dmb(i32 11)
  store atomic i32 %v, ptr %p monotonic, align 4
  ret i32 0
}

;> arm_store_barrier: unknown
;>   reason has no fence of IR
define i32 @arm_store_barrier(ptr %p, i32 %v) {
  call void @llvm.arm.dmb(i32 10)
  store atomic i32 %v, ptr %p monotonic, align 4
  ret i32 0
}

;> a64_exchange: sound
define i32 @a64_exchange(ptr %p, i32 %v) {
  br label %again
again:
  %wide = call i64 @llvm.aarch64.ldaxr.p0(ptr elementtype(i32) %p)
  %new = zext i32 %v to i64
  %status = call i32 @llvm.aarch64.stlxr.p0(i64 %new, ptr elementtype(i32) %p)
  %failed = icmp ne i32 %status, 0
  br i1 %failed, label %again, label %done
done:
  %r = trunc i64 %wide to i32
  ret i32 %r
}

;> a64_without_acquire: unsound (order)
define i32 @a64_without_acquire(ptr %p, i32 %v) {
  br label %again
again:
  %wide = call i64 @llvm.aarch64.ldxr.p0(ptr elementtype(i32) %p)
  %new = zext i32 %v to i64
  %status = call i32 @llvm.aarch64.stlxr.p0(i64 %new, ptr elementtype(i32) %p)
  %failed = icmp ne i32 %status, 0
  br i1 %failed, label %again, label %done
done:
  %r = trunc i64 %wide to i32
  ret i32 %r
}

;> a64_reservation_cleared: unsound (value)
define i32 @a64_reservation_cleared(ptr %p, i32 %v) {
  br label %again
again:
  %wide = call i64 @llvm.aarch64.ldaxr.p0(ptr elementtype(i32) %p)
  %new = zext i32 %v to i64
  call void @llvm.aarch64.clrex()
  %status = call i32 @llvm.aarch64.stlxr.p0(i64 %new, ptr elementtype(i32) %p)
  %failed = icmp ne i32 %status, 0
  br i1 %failed, label %again, label %done
done:
  %r = trunc i64 %wide to i32
  ret i32 %r
}
