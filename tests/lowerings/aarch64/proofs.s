//> gate --target aarch64 --prove 3 proofs.ll

//> unused: sound
//>   proved is 3
//>   notes lacks larger
unused:
	ldar wzr, [x0]
	ret

// Its value is unused, so message passing needs a fourth access: a load that shows what it reads.
//> unused_and_relaxed: sound
//>   notes has larger than the proof's
unused_and_relaxed:
	ldr w8, [x0]
	ret

//> exchange_and_fence: sound
//>   notes has release sequence
exchange_and_fence:
	swpl w1, w0, [x0]
	dmb ishld
	ret
