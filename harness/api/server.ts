import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Reply {
  id: string;
  model: string;
  blocks: ({ text: string } | { id: string; name: string; json: string })[];
  inputTokens: number;
  /** What happens between the last block and the end. Without it, the reply is sent in one burst. */
  pause?: () => Promise<void>;
}

export interface ScriptedApi {
  url: string;
  close(): void;
}

function serverEvent(type: string, data: object = {}): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;
}

function blockEvents(block: Reply['blocks'][number], index: number): string {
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
  return (
    serverEvent('content_block_start', { index, content_block: start }) +
    serverEvent('content_block_delta', { index, delta }) +
    serverEvent('content_block_stop', { index })
  );
}

async function stream(response: ServerResponse, { id, model, blocks, inputTokens, pause }: Reply): Promise<void> {
  const usage = {
    input_tokens: inputTokens,
    output_tokens: 1,
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: 0,
  };
  const message = { id, type: 'message', role: 'assistant', model, content: [], stop_reason: null, usage };
  const head = serverEvent('message_start', { message }) + blocks.map(blockEvents).join('');
  const calls = blocks.some((block) => 'json' in block);
  const delta = { stop_reason: calls ? 'tool_use' : 'end_turn', stop_sequence: null };
  const tail = serverEvent('message_delta', { delta, usage }) + serverEvent('message_stop');
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (!pause) return void response.end(head + tail);
  response.write(head);
  await pause();
  response.end(tail);
}

/** Serves the Messages API on loopback. Anything else gets 404, and CONNECT a closed socket. */
export async function serveApi(
  answer: (body: string, sessionId: string | undefined) => Promise<Reply>,
  onFailure: (error: unknown) => void,
): Promise<ScriptedApi> {
  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    if (request.method !== 'POST' || !/^\/v1\/messages(\?|$)/.test(request.url ?? '')) {
      return void response.writeHead(404).end();
    }
    // A request that the build gave up on halfway is no evidence.
    const body = await text(request).catch(() => undefined);
    if (body !== undefined)
      await stream(response, await answer(body, request.headers['x-claude-code-session-id']?.toString()));
  };
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    handle(request, response).catch((error: unknown) => {
      onFailure(error);
      response.destroy();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
