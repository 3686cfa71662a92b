// Paths on the server, whose system may use either separator.

const WINDOWS_PATH = /^([a-z]:|\\\\)/i;

function separatorOf(path: string): string {
  return WINDOWS_PATH.test(path) ? "\\" : "/";
}

export function folderName(path: string): string {
  return path.split(separatorOf(path)).findLast(Boolean) ?? path;
}

export function isAllowed(path: string, roots: string[]): boolean {
  const separator = separatorOf(path);
  return roots.some((root) => path === root || path.startsWith(root.endsWith(separator) ? root : root + separator));
}

/** Undefined if that would leave the allowed folders. */
export function parentWithin(path: string, roots: string[]): string | undefined {
  const end = path.lastIndexOf(separatorOf(path));
  // The top of a file system keeps its separator.
  return [path.slice(0, end), path.slice(0, end + 1)].find((parent) => parent !== path && isAllowed(parent, roots));
}
