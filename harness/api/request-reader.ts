import type { Attachment, RequestView } from '../../spec/trace.ts';
import { attachmentsIn, entriesOf, listingInToolDescription, listingsIn, SKILL_TOOL } from '../wording.ts';
import type { ApiRequest, Block } from './request.ts';

/** A text as it was before the build merged its message with the next, which adds a line break. */
export function ownText(block: Block): string {
  return block.type === 'text' && block.joined && block.text.endsWith('\n') ? block.text.slice(0, -1) : block.text;
}

export function attachedIn(blocks: readonly Block[]): Attachment[] {
  return blocks.flatMap((block) => attachmentsIn(block.text) ?? []);
}

/** `bodies` are the skill texts seen so far: command files have no opening line by which to know theirs. */
export function bodyIn(block: Block, bodies: ReadonlyMap<string, string>): string | undefined {
  return block.type === 'text' && block.role !== 'assistant' ? bodies.get(block.text.trimEnd()) : undefined;
}

export function viewOf(request: ApiRequest, bodies: ReadonlyMap<string, string>): RequestView {
  const { blocks, tools, model, effort, thinking } = request;
  const listings = [
    ...listingInToolDescription(tools.find((tool) => tool.name === SKILL_TOOL)?.description ?? ''),
    ...blocks.flatMap((block) => (bodyIn(block, bodies) === undefined ? listingsIn(block.text) : [])),
  ];
  const descriptions = new Map(listings.flatMap(entriesOf));
  return {
    texts: blocks.map((block) => block.text),
    system: [...request.system, ...tools.map((tool) => tool.description ?? '')],
    listings,
    listed: [...descriptions.keys()],
    descriptions,
    bodies: blocks.flatMap((block) => bodyIn(block, bodies) ?? attachedIn([block]).map(({ text }) => text)),
    tools: tools.map((tool) => tool.name),
    model,
    effort,
    thinking,
  };
}
