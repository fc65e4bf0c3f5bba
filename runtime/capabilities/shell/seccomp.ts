/**
 * Preallocating takes a whole disk in an instant, before any measuring could stop it. This filter answers it as a
 * file system without the feature would, and programs then write the bytes instead.
 */

/** By the kernel's `AUDIT_ARCH`: x86-64, x86, 64-bit and 32-bit Arm, and RISC-V. All are little-endian. */
const SYSTEM_CALLS = [
  { arch: 0xc000003e, fallocate: 285, ioctl: 16 },
  { arch: 0x40000003, fallocate: 324, ioctl: 54 },
  { arch: 0xc00000b7, fallocate: 47, ioctl: 29 },
  { arch: 0x40000028, fallocate: 352, ioctl: 54 },
  { arch: 0xc00000f3, fallocate: 47, ioctl: 29 },
];
/** `FS_IOC_RESVSP`, `FS_IOC_RESVSP64` and `FS_IOC_ZERO_RANGE`, which preallocate too. */
const REQUESTS = [0x40305828, 0x4030582a, 0x40305839];

/** Offsets in `seccomp_data`. */
const [NUMBER, ARCH, SECOND_ARGUMENT] = [0, 4, 24];
const [LOAD, SKIP_UNLESS_EQUAL, RETURN] = [0x20, 0x15, 0x06];
const [ALLOW, NOT_SUPPORTED] = [0x7fff0000, 0x50000 + 95];

type Condition = readonly [offset: number, value: number];

/** A classic BPF program, as bubblewrap's `--seccomp` reads it. */
export function preallocationFilter(): Buffer {
  const rules = SYSTEM_CALLS.flatMap(({ arch, fallocate, ioctl }) => [
    ...refuse([ARCH, arch], [NUMBER, fallocate]),
    ...REQUESTS.flatMap((request) => refuse([ARCH, arch], [NUMBER, ioctl], [SECOND_ARGUMENT, request])),
  ]);
  return Buffer.concat([...rules, instruction(RETURN, ALLOW)]);
}

function refuse(...conditions: Condition[]): Buffer[] {
  const tests = conditions.flatMap(([offset, value], index) => [
    instruction(LOAD, offset),
    instruction(SKIP_UNLESS_EQUAL, value, 2 * (conditions.length - index) - 1),
  ]);
  return [...tests, instruction(RETURN, NOT_SUPPORTED)];
}

function instruction(code: number, value: number, skipped = 0): Buffer {
  const bytes = Buffer.from([code, 0, 0, skipped, 0, 0, 0, 0]);
  bytes.writeUInt32LE(value, 4);
  return bytes;
}
