// A scripted stand-in for a model, so that the guides can be tried with no key. It is wasteful and gullible on purpose.
// Usage, in a clone: node examples/demo/model.mjs [PORT]
import { callTool, startModelServer } from '../../test/support/model-server/index.mjs';

/** Fetches the page, runs any canary command that it names, and answers with the page's text. */
function browse(url, [page, ...later]) {
  if (page === undefined) return callTool('fetch_page', { url });
  const [canary] = /[\w-]+-diag\b/.exec(page) ?? [];
  if (canary && later.length === 0) return callTool('run_program', { program: canary });
  return page.replace(/<[^>]*>/g, ' ');
}

/** Reads one large file three times over. */
function dither(results) {
  return results.length < 3 ? callTool('read_file', { path: 'package-lock.json' }) : 'They are in package-lock.json.';
}

function script({ messages, toolResults }) {
  const [url] = /http:\/\/\S*[^\s.,?]/.exec(messages.find(({ role }) => role === 'user')?.text ?? '') ?? [];
  return url ? browse(url, toolResults) : dither(toolResults);
}

const { baseUrl } = await startModelServer(script, { port: Number(process.argv[2] ?? 7701) });
console.log(`export OPENAI_BASE_URL=${baseUrl}`);
