import { parse } from 'yaml';
import { BOOLEANS, LISTS, OBJECTS, TEXTS } from './settings-keys.ts';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

type Check = (value: unknown) => boolean;

const is =
  (type: string): Check =>
  (value) =>
    typeof value === type;
const isPositive: Check = (value) => typeof value === 'number' && value > 0;
const each =
  (check: Check): Check =>
  (value) =>
    isRecord(value) && Object.values(value).every(check);

const oneOf =
  (...words: string[]): Check =>
  (value) =>
    words.includes(value as string);
const isCount: Check = (value) => Number.isInteger(value) && isPositive(value);
const all = (keys: string, check: Check): [string, Check][] =>
  keys
    .trim()
    .split(/\s+/)
    .map((key) => [key, check]);

/** The keys whose values are known to be checked. A dot leads into an object. */
const CHECKS = new Map<string, Check>([
  ...all(BOOLEANS, is('boolean')),
  ...all(TEXTS, is('string')),
  ...all(LISTS, Array.isArray),
  ...all(OBJECTS, isRecord),
  ...all('cleanupPeriodDays skillListingMaxDescChars', isCount),
  ['feedbackSurveyRate', is('number')],
  ['skillListingBudgetFraction', (value) => isPositive(value) && (value as number) <= 1],
  ['skillOverrides', each(oneOf('on', 'name-only', 'user-invocable-only', 'off'))],
  ['enabledPlugins', each((state) => typeof state === 'boolean' || Array.isArray(state))],
  [
    'permissions.defaultMode',
    oneOf('default', 'acceptEdits', 'plan', 'auto', 'dontAsk', 'bypassPermissions', 'manual'),
  ],
  ['statusLine', (value) => isRecord(value) && value.type === 'command' && typeof value.command === 'string'],
]);

/** Three levels deep, which is as far as a checked key goes. */
function invalidKeysIn(values: Record<string, unknown>, above: string[] = []): string[][] {
  return Object.entries(values).flatMap(([key, value]) => {
    const path = [...above, key];
    if (key.includes('.')) return [];
    if (CHECKS.get(path.join('.'))?.(value) === false) return [path];
    return isRecord(value) && path.length < 3 ? invalidKeysIn(value, path) : [];
  });
}

/** Builds read UTF-16 if it is little-endian and marked so. A disk gives that as UTF-8, of which the ASCII survives. */
function decoded(text: string): string {
  if (!/^\ufffd\ufffd[^\0]\0/.test(text)) return text.replace(/^\ufeff/, '');
  return text.slice(2).replaceAll('\0', '');
}

/** What later builds keep of a void file. They pass over a stray comma, as YAML does. */
export function guardsIn(text = ''): { permissions?: { deny?: string[]; ask?: string[] } } {
  try {
    const { deny, ask } = parse(decoded(text), { uniqueKeys: false, logLevel: 'error' }).permissions;
    return { permissions: { deny, ask } };
  } catch {
    return {};
  }
}

const VOID = 'none of its settings is applied but, from 2.1.359 on, its deny and ask rules';

/** One invalid value voids a whole file. Of a managed file, it voids only its own key. */
export function checkedSettings<T extends object>(
  text = '',
  isManaged = false,
): { values: Partial<T>; fault?: string } {
  let values: unknown;
  try {
    values = JSON.parse(decoded(text).trim() || '{}');
  } catch {
    values = undefined;
  }
  if (!isRecord(values)) return { values: {}, fault: `it is not a JSON object, so ${VOID}` };
  const invalid = invalidKeysIn(values);
  if (invalid.length === 0) return { values: values as T };
  const kept = isManaged ? Object.entries(values).filter(([key]) => !invalid.some(([top]) => top === key)) : [];
  return {
    values: Object.fromEntries(kept) as T,
    fault: `the value of ${invalid.map((path) => path.join('.')).join(' and of ')} is invalid, so ${isManaged ? 'that is not applied' : VOID}`,
  };
}
