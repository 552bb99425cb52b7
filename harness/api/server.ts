import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, Server } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Provider } from '../../spec/language/providers.ts';
import { TOO_LONG } from '../wording.ts';
import { DIALECTS, type Stream } from './providers.ts';
import { eventsFor, messageFor, type Reply } from './reply.ts';

export interface ScriptedApi {
  url: string;
  /** The events that the build has exported to OpenTelemetry, as it sent them. */
  telemetry: readonly string[];
  close(): void;
}

export interface Received {
  body: string;
  /** The model, where the path names it and not the body. */
  model?: string;
  sessionId?: string;
  userAgent?: string;
}

export type Answer = Reply | 'too long';

function sendJson(response: ServerResponse, status: number, value: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

async function sendStream(response: ServerResponse, reply: Reply, { contentType, encode }: Stream): Promise<void> {
  const [head = [], tail = []] = eventsFor(reply).map((events) => events.map(encode));
  response.writeHead(200, { 'content-type': contentType });
  if (!reply.pause) return void response.end(Buffer.concat([...head, ...tail]));
  response.write(Buffer.concat(head));
  await reply.pause();
  response.end(Buffer.concat(tail));
}

/** Serves a provider's Messages API on a listening socket. Anything else but telemetry gets 404, and CONNECT a closed socket. */
export async function serveApi(
  socket: Server,
  provider: Provider,
  answer: (received: Received) => Promise<Answer>,
  onFailure: (error: unknown) => void,
): Promise<ScriptedApi> {
  const dialect = DIALECTS[provider];
  const stream = await dialect.stream();
  const telemetry: string[] = [];
  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const { method, url = '', headers } = request;
    if (url === '/v1/logs') {
      telemetry.push(await text(request).catch(() => ''));
      return sendJson(response, 200, {});
    }
    const route = method === 'POST' && dialect.path.exec(url);
    if (!route) return void response.writeHead(404).end();
    // A request that the build gave up on halfway is no evidence.
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const reply = await answer({
      body,
      model: route[1] && decodeURIComponent(route[1]),
      sessionId: headers['x-claude-code-session-id']?.toString(),
      userAgent: headers['user-agent'],
    });
    if (reply === 'too long')
      return sendJson(response, 400, { type: 'error', error: { type: 'invalid_request_error', message: TOO_LONG } });
    if (url.includes('stream') || body.includes('"stream":true')) return sendStream(response, reply, stream);
    sendJson(response, 200, messageFor(reply));
  };
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    handle(request, response).catch((error: unknown) => {
      onFailure(error);
      response.destroy();
    });
  });
  await once(server.listen(socket), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    telemetry,
    close: () => server.close().closeAllConnections(),
  };
}
