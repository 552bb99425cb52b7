export interface Reply {
  id: string;
  model: string;
  blocks: ({ text: string } | { id: string; name: string; json: string })[];
  inputTokens: number;
  /** What happens between the last block and the end. Without it, the reply is sent in one burst. */
  pause?: () => Promise<void>;
}

export type StreamEvent = { type: string } & Record<string, unknown>;

function blockEvents(block: Reply['blocks'][number], index: number): StreamEvent[] {
  const [start, delta] =
    'text' in block
      ? [
          { type: 'text', text: '' },
          { type: 'text_delta', text: block.text },
        ]
      : [
          { type: 'tool_use', id: block.id, name: block.name, input: {} },
          { type: 'input_json_delta', partial_json: block.json },
        ];
  return [
    { type: 'content_block_start', index, content_block: start },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

/** The reply as the Messages API gives it when it does not stream. */
export function messageFor({ id, model, blocks, inputTokens }: Reply) {
  return {
    id,
    type: 'message',
    role: 'assistant',
    model,
    content: blocks.map((block) =>
      'text' in block
        ? { type: 'text', text: block.text }
        : { type: 'tool_use', id: block.id, name: block.name, input: JSON.parse(block.json) },
    ),
    stop_reason: blocks.some((block) => 'json' in block) ? 'tool_use' : 'end_turn',
    usage: { input_tokens: inputTokens, output_tokens: 1, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 },
  };
}

/** The events up to the reply's last block, and those that end it. */
export function eventsFor(reply: Reply): [head: StreamEvent[], tail: StreamEvent[]] {
  const { stop_reason, ...message } = messageFor(reply);
  return [
    [
      { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
      ...reply.blocks.flatMap(blockEvents),
    ],
    [
      { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage: message.usage },
      { type: 'message_stop' },
    ],
  ];
}
