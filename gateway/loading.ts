import { setFlagsFromString } from "node:v8";

let loads = 0;

/**
 * Runs `load` with V8's compilers off. What runs while modules load looks hot to V8 but never runs again, and
 * compiling it costs several megabytes that are not given back.
 */
export async function withoutCompiling<T>(load: () => Promise<T>): Promise<T> {
  if (loads++ === 0) for (const flag of ["--no-sparkplug", "--no-opt"]) setFlagsFromString(flag);
  try {
    return await load();
  } finally {
    if (--loads === 0) for (const flag of ["--sparkplug", "--opt"]) setFlagsFromString(flag);
  }
}
