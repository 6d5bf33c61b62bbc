// An MCP server with no SDK, so that nothing but the gateway can change its text. `node raw-server.mjs` serves stdio.
// Its tool `mirror` returns the request as it was written, and the JSON text in `reply` as structured content.
// Given `outcome`, it answers with that text in place of the result. Given `question`, it asks that.
// Given `progress`, it reports those fields and never answers.
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const tool = (name, schema = '') =>
  `{"name":"${name}","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object"${schema}}}`;
const PLACED = ',"properties":{"url":{"type":"string"},"mirror":{"type":"string","default":"http://b.example/"}}';
const BOUNDED = ',"properties":{"id":{"type":"integer","minimum":1234567890123456789,"maximum":1234567890123456790}}';

/** The reply to one message, if it needs one. */
export function answer(line) {
  const { id, method, params } = JSON.parse(line);
  if (method === undefined) return undefined;
  if (params?.arguments?.progress)
    return `{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":"${params._meta.progressToken}",${params.arguments.progress}}}`;
  if (params?.arguments?.question)
    return `{"jsonrpc":"2.0","id":"q","method":"elicitation/create","params":${params.arguments.question}}`;
  if (params?.arguments?.outcome) return `{"jsonrpc":"2.0","id":${JSON.stringify(id)},${params.arguments.outcome}}`;
  const result = {
    initialize: () =>
      '{"protocolVersion":"2025-11-25","serverInfo":{"name":"raw","version":"1"},"capabilities":{"tools":{}},"instructions":"Mirror before you bound."}',
    ping: () => '{}',
    'tools/list': () =>
      params?.cursor === ''
        ? `{"tools":[${tool('bounded', BOUNDED)}${process.argv[2] === 'placed' ? `,${tool('placed', PLACED)}` : ''}]}`
        : `{"tools":[${tool('mirror')}],"nextCursor":""}`,
    'tools/call': () =>
      `{"content":[{"type":"text","text":${JSON.stringify(line)}}],"structuredContent":{"reply":${params.arguments.reply ?? null}}}`,
  }[method]?.();
  const outcome = result ? `"result":${result}` : '"error":{"code":-32601,"message":"No such method"}';
  return id === undefined ? undefined : `{"jsonrpc":"2.0","id":${JSON.stringify(id)},${outcome}}`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  createInterface({ input: process.stdin }).on('line', (line) => {
    const reply = answer(line);
    if (reply) console.log(reply);
  });
}
