"""For each processor: its compilers, its assembly syntax, and which mnemonics resemble which."""
import platform
from dataclasses import dataclass

from .functions import Builtins

CLANG = "clang-22"


@dataclass(frozen=True)
class Compiler:
    # "clang" or "gcc".
    family: str
    command: tuple[str, ...]
    builtins: Builtins


@dataclass(frozen=True)
class Target:
    name: str
    # As GNU triples and uname spell it.
    machine: str
    clang_flags: tuple[str, ...]
    gcc_flags: tuple[str, ...]
    comment: str
    # Each list names the same registers in the same order, at one width.
    registers: tuple[list[str], ...]
    # By kind of mutation: patterns of whole mnemonics. What stands in braces is interchangeable.
    mnemonics: dict[str, list[str]]
    gcc_narrowest_update: int = 1

    @property
    def gcc(self) -> str:
        return f"{self.machine}-linux-gnu-gcc"

    @property
    def emulator(self) -> list[str]:
        """What goes before a program of this processor to run it here."""
        return [] if platform.machine() == self.name else [f"qemu-{self.name}"]

    def compiler(self, number: int) -> Compiler:
        """Consecutive numbers alternate between clang and GCC, and go through their flags."""
        common = ("-w", "-fno-asynchronous-unwind-tables", "-fno-stack-protector",
                  "-fno-tree-vectorize", "-fno-tree-slp-vectorize")
        if number % 2 == 0:
            flags = self.clang_flags[number // 2 % len(self.clang_flags)].split()
            return Compiler("clang", (CLANG, f"--target={self.machine}-linux-gnu", *flags, *common),
                            Builtins())
        flags = self.gcc_flags[number // 2 % len(self.gcc_flags)].split()
        return Compiler("gcc", (self.gcc, *flags, *common),
                        Builtins(False, self.gcc_narrowest_update))


def numbered(pattern: str, numbers: range) -> list[str]:
    return [pattern.format(number) for number in numbers]


X86_64 = Target(
    "x86_64", "x86_64", ("-fpie", "-fno-pic"), ("-fpie", "-fno-pic"), "#",
    registers=tuple(
        [f"%{name}" for name in names.split()] + numbered("%r{}" + suffix, range(8, 16))
        for names, suffix in (("al cl dl bl spl bpl sil dil", "b"),
                              ("ax cx dx bx sp bp si di", "w"),
                              ("eax ecx edx ebx esp ebp esi edi", "d"),
                              ("rax rcx rdx rbx rsp rbp rsi rdi", ""))),
    mnemonics={
        "opcode": ["{add,sub,and,or,xor,adc,sbb,cmp,test,mov}[bwlq]", "{inc,dec,neg,not}[bwlq]",
                   "{shl,shr,sar,rol,ror}[bwlq]", "{sal,shr,sar}[bwlq]", "mov{z,s}[bw][wlq]",
                   "{xadd,xchg,cmpxchg}[bwlq]", "{bts,btr,btc,bt}[wlq]", "{lea,mov}[lq]",
                   "{push,pop}q", "{cltq,cwtl,cqto,cltd}"],
        "width": ["mov[zs]{b,w}[lq]", "movs{b,w,l}q"],
        "condition": ["(?:j|set|cmov){e,ne,l,le,g,ge,b,be,a,ae,s,ns,nb,c}[wlq]?"],
    })

AARCH64 = Target(
    "aarch64", "aarch64",
    ("-mno-outline-atomics", "-march=armv8.3-a -fno-pic", "-moutline-atomics"),
    ("-march=armv8.1-a", "-mno-outline-atomics -fno-pic", "-moutline-atomics"), "//",
    registers=([*numbered("w{}", range(31)), "wzr"], [*numbered("x{}", range(31)), "xzr"]),
    mnemonics={
        "opcode": ["{add,sub,adds,subs,and,ands,orr,eor,bic,orn,eon,mul}", "{lsl,lsr,asr,ror}",
                   "{mov,mvn,neg}", "{movk,movz,movn}", "{cmp,cmn,tst}", "{ccmp,ccmn}",
                   "{csel,csinc,csinv,csneg}", "{cset,csetm}", "{cinc,cinv,cneg}", "{s,u}xt[bh]",
                   "{ubfx,sbfx,ubfiz,sbfiz,bfi,bfxil}", "{madd,msub}", "{ld,st}(?:u?r[bh]?|p)",
                   "ldu?r{,s}[bh]", "{ldar,ldaxr,stlr}[bh]?", "{ldxr,ldr}[bh]?",
                   "{ldadd,ldclr,ldset,ldeor,ldsmax,ldsmin,ldumax,ldumin,swp,cas}a?l?[bh]?"],
        "width": ["(?:ld|st)(?:u?r|a?xr|lx?r|ap?r){,b,h}", "ldu?rs{b,h,w}", "[su]xt{b,h}",
                  "(?:ld(?:add|clr|set|eor|[su]max|[su]min)|swp|cas)a?l?{,b,h}"],
        "condition": [r"b\.?{eq,ne,lt,le,gt,ge,lo,ls,hi,hs,cc,cs,mi,pl}", "[ct]b{z,nz}"],
    })

RISCV64 = Target(
    "riscv64", "riscv64",
    ("-march=rv64gc", "-march=rv64gc -fno-pic", "-march=rv64gc_zba_zbb_zbs"),
    ("-fpie", "-fno-pic"), "#",
    registers=(["zero", "ra", "sp", "gp", "tp", *numbered("t{}", range(7)),
                *numbered("s{}", range(12)), *numbered("a{}", range(8))],),
    mnemonics={
        "opcode": ["{add,sub,and,or,xor,sll,srl,sra,slt,sltu,mul}", "{add,sub,sll,srl,sra,mul}w",
                   "{add,and,or,xor,slt}i", "{sll,srl,sra}iw?", r"{mv,not,neg,negw,sext\.w}",
                   "{li,lui}", "{l,s}[bhwd]", "l[bhw]{,u}", "{min,max}u?", "sh{1,2,3}add",
                   r"amo{add,and,or,xor,swap,min,max,minu,maxu}\..*"],
        "width": ["[ls]{b,h,w,d}", "l{b,h,w}u", r"(?:amo\w+|lr|sc)\.{w,d}(?:\..*)?",
                  "(?:addi?|sub|s[lr][la]i?|mul|neg){,w}"],
        "condition": ["b{eq,ne,lt,ge,ltu,geu,gt,le,gtu,leu}", "b{eq,ne,lt,ge,gt,le}z",
                      "s{eq,ne,lt,gt}z", "s[lg]ti?{,u}"],
    },
    gcc_narrowest_update=4)

PPC64LE = Target(
    "ppc64le", "powerpc64le", ("-mcpu=pwr8", "-mcpu=pwr7", "-mcpu=pwr9 -fno-pic"),
    ("-mcpu=power8", "-mcpu=power9 -fno-pic"), "#",
    registers=(numbered("{}", range(32)),),
    mnemonics={
        "opcode": [r"{add,sub,subf,and,andc,or,orc,xor,nand,nor,eqv}\.?", "{sl,sr,sra}[wd]i?",
                   "{addi,addis,mulli,subfic,addic}", "{ori,oris,xori,xoris}", "{li,lis}",
                   "{mr,not,neg,extsw}", "{rldicl,rldicr,rldic,rldimi}", "{rlwinm,rlwimi}",
                   "lh{z,a}x?", "lw{z,a}x?", "{lwz,stw}x?", "{ld,std}x?", "{lbz,stb}x?",
                   "{lhz,sth}x?", "{addze,addme,subfze}", "{adde,subfe,addc,subfc}"],
        "width": ["{lbz,lhz,lwz,ld}x?", "st{b,h,w,d}x?", "l{b,h,w,d}arx", r"st{b,h,w,d}cx\.",
                  "exts{b,h,w}", "cmpl?{w,d}i?", "(?:sl|sr|sra|clrl){w,d}i?", "cntlz{w,d}"],
        "condition": ["b{eq,ne,lt,le,gt,ge}(?:lr)?[-+]?", "isel{eq,lt,gt}", "cmp{,l}[wd]i?"],
    })

TARGETS = {target.name: target for target in (X86_64, AARCH64, RISCV64, PPC64LE)}
