import { freemem, totalmem } from "node:os";
import { getAddressSpaceLimit } from "./address-space.ts";
import { readProcFile } from "./proc-files.ts";

/** The line of /proc/self/cgroup, the mount point, and the keys of memory.stat for the page cache, in cgroup v1 and v2. */
const CGROUP_VERSIONS = [
  [/^\d+:(?:\w+,)*memory(?:,\w+)*:(.*)$/m, "/sys/fs/cgroup/memory", /^total_(?:in)?active_file (\d+)$/gm],
  [/^0::(.*)$/m, "/sys/fs/cgroup", /^(?:in)?active_file (\d+)$/gm],
] as const;

/** Returns the bytes of page cache that count toward the usage of this process's cgroup, if that can be read. */
function findCgroupCacheBytes(): number | undefined {
  const memberships = readProcFile("/proc/self/cgroup");
  for (const [membershipPattern, mountPoint, cachePattern] of CGROUP_VERSIONS) {
    const path = membershipPattern.exec(memberships)?.[1];
    if (path === undefined) continue;
    // A container without a cgroup namespace sees the host's path, but has its own cgroup at the mount point.
    const stats = readProcFile(`${mountPoint}${path}/memory.stat`) || readProcFile(`${mountPoint}/memory.stat`);
    if (stats) return stats.matchAll(cachePattern).reduce((total, [, bytes]) => total + Number(bytes), 0);
  }
  return undefined;
}

/** Returns the bytes that a job can still allocate, including the page cache that the system would reclaim. */
export function getAvailableMemory(): number {
  // Only on Linux does the free memory include the page cache.
  if (process.platform !== "linux") return totalmem();
  const cgroupLimit = process.constrainedMemory() || Infinity;
  return Math.min(
    freemem(),
    process.availableMemory() + (findCgroupCacheBytes() ?? Infinity),
    cgroupLimit - process.memoryUsage.rss(),
    getAddressSpaceLimit(),
  );
}
