import { type Client, proxiesIn, variableOf } from './client.js';

export const geminiCli: Client = {
  name: 'gemini-cli',
  program: /^gemini(?:-cli)?$/,
  silence:
    'Choose an auth type in its settings first. A Vertex login is recorded only if GOOGLE_VERTEX_BASE_URL is set.',
  detours: (surroundings) => proxiesIn((name) => variableOf(name, surroundings, '.gemini')),
  point(surroundings) {
    const defaults = {
      GOOGLE_GEMINI_BASE_URL: 'https://generativelanguage.googleapis.com',
      CODE_ASSIST_ENDPOINT: 'https://cloudcode-pa.googleapis.com',
      GOOGLE_VERTEX_BASE_URL: undefined,
    };
    const env: Record<string, string> = {};
    for (const [name, fallback] of Object.entries(defaults)) {
      const upstream = variableOf(name, surroundings, '.gemini') ?? fallback;
      if (upstream) env[name] = surroundings.through(name, upstream);
    }
    return { env };
  },
};
