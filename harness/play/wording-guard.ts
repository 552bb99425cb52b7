import type { Attachment, RequestView } from '../../spec/trace.ts';
import type { Block } from '../api/request.ts';
import { bodyIn } from '../api/request-reader.ts';
import { baseDirectoryOf, isMemory, isReminder } from '../wording.ts';

// A build that changes its wording must give an error. Otherwise what went unrecognised would pass for absent.

export function unrecognised(what: string): Error {
  return new Error(`the build's wording for ${what} is not recognised; this version needs a newer skill-conformance`);
}

export function assertListingRecognised(view: RequestView, skillNames: readonly string[]): void {
  if (view.listings?.length !== 0) return;
  const framing = view.texts?.filter((text) => isReminder(text) && !isMemory(text));
  const entries = new Set(framing?.flatMap((text) => [...text.matchAll(/^- (\S+): /gm)].map((match) => match[1])));
  if (skillNames.some((name) => entries.has(name) && name !== 'claude')) throw unrecognised('the skill listing');
}

export function assertAttachmentsRecognised(
  attached: readonly Attachment[],
  blocks: readonly Block[],
  bodies: ReadonlyMap<string, string>,
): void {
  if (attached.length > 0) return;
  const others = blocks.filter((block) => bodyIn(block, bodies) === undefined);
  const openings = [...bodies.keys()]
    .filter((body) => baseDirectoryOf(body) !== undefined)
    .map((body) => body.slice(0, 400));
  if (openings.some((opening) => others.some((block) => block.text.includes(opening)))) {
    throw unrecognised('the skills attached after compaction');
  }
}
