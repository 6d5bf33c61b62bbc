export function serveAgent(settings: {
  baseURL?: string;
  mcp?: { url: string; token: string };
  path: string;
  cwd: string;
  key?: string;
}): Promise<{ url: string; close(): void }>;
