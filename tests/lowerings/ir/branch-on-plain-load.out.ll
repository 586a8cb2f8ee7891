;> gate --target ir --max-threads 2 branch-on-plain-load.ll

declare i1 @llvm.amdgcn.is.shared(ptr)
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)

;> only_in_local_memory: unsound (value)
;>   cause has branches on undef or poison
define i32 @only_in_local_memory(ptr %p, ptr addrspace(1) %q) {
  %v = load i32, ptr %p
  %is_local = call i1 @llvm.amdgcn.is.shared(ptr %p)
  br i1 %is_local, label %local, label %done
local:
  %is_zero = icmp eq i32 %v, 0
  br i1 %is_zero, label %zero, label %done
zero:
  br label %done
done:
  store atomic i32 1, ptr addrspace(1) %q release, align 4
  ret i32 %v
}

;> after_a_prefetch: unsound (value)
;>   cause has branches on undef or poison
define i32 @after_a_prefetch(ptr %p, ptr addrspace(1) %q) {
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 1)
  %v = load i32, ptr %p
  %is_zero = icmp eq i32 %v, 0
  br i1 %is_zero, label %zero, label %done
zero:
  br label %done
done:
  store atomic i32 1, ptr addrspace(1) %q release, align 4
  ret i32 %v
}
