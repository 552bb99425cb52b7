export function isVersion(text: string): boolean {
  return /^\d+\.\d+\.\d+$/.test(text);
}

export function compareVersions(first: string, second: string): number {
  const others = second.split('.');
  const gaps = first
    .split('.')
    .map((part, index) => Number.parseInt(part, 10) - Number.parseInt(others[index] ?? '0', 10));
  return gaps.find((gap) => gap !== 0) ?? 0;
}

export function isBefore(version: string, other: string): boolean {
  return compareVersions(version, other) < 0;
}
