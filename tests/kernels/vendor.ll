; What clang makes of atomicAdd from NVIDIA's headers.
; // verify --grid 2x1 => 0 CUDA promises only relaxed
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @count(ptr %total) {
  %index = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %old = atomicrmw add ptr %total, i32 %index seq_cst
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
